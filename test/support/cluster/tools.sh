# shellcheck shell=bash
# Says where the cluster's programs are looked for. Sourced.

# .ci/run installs Kubernetes here. It comes first, as its version is the one the tests are run on.
TOOLS_DIR=${XDG_CACHE_HOME:-$HOME/.cache}/tenantry/tools
export PATH=$TOOLS_DIR/bin:$PATH:/usr/sbin:/sbin
export CNI_BIN=${CNI_BIN:-/usr/lib/cni}
