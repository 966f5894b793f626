#!/bin/sh
# enter.sh FOLDER USER_ID PROJECT NODE_PREFIX
# Runs the built server on a machine of its own, with stand-ins for its loopback services, its private networks
# and the internet. Run it in new network, mount and PID namespaces. Nothing here has a route out of them.
set -eu
folder=$1 user=$2
here=$(dirname "$0")
node=$4/bin/node

mount -t tmpfs none /run
ip link set lo up
ip netns add outside
ip link add inner type veth peer name outer netns outside
ip address add 203.0.113.1/24 dev inner
for address in 203.0.113.2/24 10.0.2.2 10.9.0.2 10.9.1.2 172.16.9.2 192.168.9.2 100.64.9.2; do
  ip -n outside address add "$address" dev outer
done
ip link set inner up
ip -n outside link set outer up
ip route add default via 203.0.113.2

echo 'nameserver 127.0.0.53' >"$folder/resolv.conf"
mount --bind "$folder/resolv.conf" /etc/resolv.conf
# An ordinary user may be unable to reach these where they are, or to open the machine's own device.
mkdir "$folder/project" "$folder/node" "$folder/home"
mount --bind "$3" "$folder/project"
mount --bind "$4" "$folder/node"
mount -t tmpfs -o mode=755 none /dev/net
mknod -m 666 /dev/net/tun c 10 200
chmod 755 "$folder"
chown "$user:$user" "$folder/home"

ip netns exec outside "$node" "$here/stand-in.mjs" outside
"$node" "$here/stand-in.mjs" machine "$folder/api.sock"
cd "$folder/home"
export HOME="$folder/home" TMPDIR="$folder/home" PATH="$folder/node/bin:/usr/bin:/bin"
setpriv --reuid "$user" --regid "$user" --clear-groups node "$folder/project/dist/main.js" serve
