#!/usr/bin/env bash
# Rebuilds in DIR (default: recent-data) Java projects in two versions, both from 2024 on, for the draft ranker.
# Needs Debian 12's apt lists, micromamba, npm and unzip. Packages that DIR holds are not fetched again.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
mkdir -p "${1:-recent-data}"
cd "${1:-recent-data}"
out=$PWD
rm -rf changes

members='*.java'
source "$here/packages.sh"

while read -r package old new; do
  folder=changes/${package//[@\/]/}
  mkdir -p "$folder"
  ln -s "$(from_npm "$package@$old")" "$folder/old"
  ln -s "$(from_npm "$package@$new")" "$folder/new"
done <<'END'
@capacitor/android 7.4.3 9.1.0
@capgo/capacitor-updater 7.18.0 8.54.2
@react-native-firebase/firestore 18.8.0 23.4.0
@sentry/react-native 7.2.0 8.28.1
cordova-android 14.0.1 15.1.0
react-native-maps 1.26.11 1.29.11
react-native-webrtc 124.0.6 155.0.1
END

for side in old=22.0.1 new=25.0.2; do
  jdk=$out/jdk${side#*=}
  [ -e "$jdk" ] || micromamba create -q -y --no-deps -p "$jdk" -c conda-forge "openjdk=${side#*=}"
  for module in java.{management,xml.crypto} jdk.{jartool,jshell,zipfs}; do
    mkdir -p "changes/$module"
    unzip -q "$jdk/lib/jvm/lib/src.zip" "$module/*" -d "changes/$module/${side%=*}"
  done
done
