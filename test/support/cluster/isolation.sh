# shellcheck shell=bash
# Keeps the cluster from changing the machine. Sourced, inside the new namespaces.

# Kubernetes, containerd and CNI write to paths below these that no setting moves.
PRIVATE_FOLDERS=(/run /var/lib /var/log)

# isolate_files KEPT_FOLDER...
# Covers the private folders with empty ones. A kept folder below one of them, such as a checkout in
# /var/lib/jenkins, stays visible: it is opened beforehand and mounted back through its descriptor.
isolate_files() {
  local private kept descriptor
  local -A descriptors=()
  for kept in "$@"; do
    kept=$(realpath -m "$kept")
    for private in "${PRIVATE_FOLDERS[@]}"; do
      if [[ -d $kept && $kept == "$private"/* && -z ${descriptors[$kept]:-} ]]; then
        exec {descriptor}<"$kept"
        descriptors[$kept]=$descriptor
      fi
    done
  done
  for private in "${PRIVATE_FOLDERS[@]}"; do mount -t tmpfs -o mode=755 cluster "$private"; done
  for kept in "${!descriptors[@]}"; do
    descriptor=${descriptors[$kept]}
    mkdir -p "$kept"
    mount --no-canonicalize --rbind "/proc/self/fd/$descriptor" "$kept"
    exec {descriptor}<&-
  done
  # Volumes need shared mounts. unshare has already cut the link to the machine's own.
  mount --make-rshared /
}

# pretend_sysctl NAME VALUE
pretend_sysctl() {
  local stand_in=$CLUSTER_DIR/sysctl.$1
  echo "$2" >"$stand_in"
  mount --bind "$stand_in" "/proc/sys/${1//.//}"
}

# These settings and the cgroups belong to the whole machine, whatever the namespace.
isolate_kernel_settings() {
  echo node >/proc/sys/kernel/hostname
  mount -o bind,ro /proc/sys/kernel /proc/sys/kernel
  mount -o bind,ro /proc/sys/vm /proc/sys/vm
  # The kubelet would try to set these if it read anything else.
  pretend_sysctl kernel.panic 10
  pretend_sysctl kernel.panic_on_oops 1
  pretend_sysctl vm.overcommit_memory 1

  # crun does not start where it sees cgroups of both versions.
  if findmnt /sys/fs/cgroup/unified >/dev/null; then umount /sys/fs/cgroup/unified; fi
  local hierarchy
  while read -r hierarchy; do
    mount -o remount,bind,ro "$hierarchy"
  done < <(findmnt --types cgroup,cgroup2 --raw --noheadings --output TARGET)
}

# With no default route, an image pull or any other call to the outside fails at once.
create_network() {
  ip link set lo up
  # A fixed MAC address: a bridge otherwise borrows a pod's, and changes it as pods come and go.
  ip link add "$BRIDGE" address 02:00:00:00:00:01 up type bridge
  ip address add "$NODE_IP/${POD_RANGE#*/}" dev "$BRIDGE"
  ip route add "$SERVICE_RANGE" dev "$BRIDGE"
}
