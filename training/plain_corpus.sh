#!/usr/bin/env bash
# Rebuilds in DIR (default: plain-data) the projects of the mixer for files other than Java, each in two versions.
# Needs Debian 12's apt lists and npm. Packages that DIR holds are not fetched again.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
mkdir -p "${1:-plain-data}"
cd "${1:-plain-data}"
out=$PWD
rm -rf fit check

members='*'
source "$here/packages.sh"

# A project is a folder with `old` and `new`. Settings are chosen on those under `check`.
while read -r use package old new; do
  if [ -z "$old" ]; then
    old=$(debian bookworm "$package")
    new=$(debian trixie "$package")
  else
    old=$(from_npm "$package@$old")
    new=$(from_npm "$package@$new")
  fi
  mkdir -p "$use/$package"
  ln -s "$old"/*/ "$use/$package/old"
  ln -s "$new"/*/ "$use/$package/new"
done <<'END'
fit alembic
fit commons-io
fit httpx
fit jgit
fit junit5
fit pg-partman
fit python-django
fit tomcat10
fit zookeeper
fit expo-modules-core 1.11.13 1.12.26
fit react-native-screens 3.29.0 4.4.0
fit react-native-video 6.0.0 6.8.0
fit expo-updates 0.24.12 0.25.27
check python-urllib3
check roundcube
check libpdfbox2-java
check react-native-gesture-handler 2.14.0 2.21.2
END
