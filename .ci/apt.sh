# shellcheck shell=bash
# apt_install OPTION... -- PACKAGE...   Installs Debian packages, as root or through sudo. With none, it does nothing.
apt_install() {
  [ "${*: -1}" != -- ] || return 0
  local as_root=(sudo)
  [ "$(id -u)" != 0 ] || as_root=()
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}
