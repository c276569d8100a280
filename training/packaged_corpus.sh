#!/usr/bin/env bash
# Rebuilds in DIR (default: data) the corpus of the shipped network, and the projects of the shipped mixer.
# Needs Debian 12's apt lists, micromamba, npm and unzip. Packages that DIR holds are not fetched again.
set -euo pipefail
configs=$(realpath "$(dirname "$0")/configs")
mkdir -p "${1:-data}"
cd "${1:-data}"
out=$PWD
rm -rf network mixer changes

members='*.java'
source "$configs/../packages.sh"

# Copies of the projects that we measure on stay out, and so do the inputs of tools' tests.
unwanted='/(gson|ibatis|retrofit2?|springframework/data|resources|testData|testdata|regressions)(/|$)'
# Many projects teach more than a few large ones, so each gives whole folders of related files, up to a limit.
take() {
  mkdir -p "$2"
  (cd "$1" && find . -name '*.java' -type f -printf '%h\n' | grep -Ev "$unwanted" | LC_ALL=C sort -u |
    shuf --random-source=<(yes) | xargs -d '\n' sh -c 'LC_ALL=C find "$@" -maxdepth 1 -name "*.java" -type f' - |
    sed -n "1,${3:-2000}p" | xargs -d '\n' cp --link --parents -t "$out/$2")
}

while read -r package files; do
  take "$(debian trixie "$package")" "network/$package" "$files"
done <"$configs/debian_sources.txt"
for package in react-native@0.70.15 react-native-navigation@7.40.0 react-native-camera@4.2.1 \
  react-native-reanimated@3.6.0 react-native-ble-plx@3.1.2; do
  take "$(from_npm $package)" "network/${package%@*}"
done
if [ ! -e jdk25 ]; then
  micromamba create -q -y -p "$out/jdk" -c conda-forge openjdk=25.0.2
  unzip -q "$(find jdk -name src.zip | head -1)" '*.java' -d jdk25
fi
take jdk25/java.base/java network/java.base
for module in java.net.http jdk.{compiler,httpserver,javadoc,jdeps,jfr,jlink,jpackage}; do
  take "jdk25/$module" "network/$module"
done
if [ ! -e debs ]; then
  apt-get download bazel-bootstrap-source
  dpkg-deb --extract bazel-bootstrap-source*.deb debs
fi
take debs/usr/src/bazel-bootstrap network/bazel

# The mixer's projects, which the network never reads. Under `changes`, each has two versions.
while read -r package; do
  take "$(debian trixie "$package")" "mixer/$package" 700
done <"$configs/ranker_sources.txt"
take jdk25/jdk.jshell mixer/jdk.jshell
take "$(from_npm react-native-firebase@5.6.0)" mixer/react-native-firebase
for package in commons-io jgit junit5 libpdfbox2-java zookeeper zxing; do
  take "$(debian bookworm $package)"/*/ "changes/$package/old"
  take "$(debian trixie $package)"/*/ "changes/$package/new"
done
while read -r package old new; do
  take "$(from_npm "$package@$old")" "changes/${package//[@\/]/}/old"
  take "$(from_npm "$package@$new")" "changes/${package//[@\/]/}/new"
done <<'END'
@capacitor/android 5.7.0 7.4.0
cordova-android 12.0.1 14.0.1
react-native-maps 1.8.0 1.20.1
react-native-svg 13.14.0 15.12.0
react-native-webrtc 111.0.6 124.0.5
END

foretype-train corpus network/* mixer/* --out corpus --cap 4000 --dev $(ls mixer)
