#!/usr/bin/env bash
# Rebuilds the corpus of the shipped weights in DIR (default: data). Needs Debian 12's apt lists, npm and unzip.
set -euo pipefail
out=$(realpath -m "${1:-data}")
if [ -e "$out/projects" ]; then
  echo "$out/projects exists already: remove it, or name another folder" >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

apt-get download openjdk-17-source openjfx-source bazel-bootstrap-source tomcat10-examples
for package in *.deb; do dpkg-deb --extract "$package" .; done
tar -xzf "$(npm pack --silent react-native@0.70.15)" --wildcards '*.java'

mkdir projects
unzip -q usr/lib/jvm/openjdk-17/lib/src.zip '*.java' -d projects
unzip -q usr/share/openjfx/lib/src.zip '*.java' -d projects
mv package projects/react-native
mv usr/share/tomcat10-examples projects/tomcat-examples
# Bazel's repository holds several programs. Two that have their own tests count as projects.
bazel=usr/src/bazel-bootstrap
mkdir projects/bazel-android
mv $bazel/src/tools/android projects/bazel-android/main
mv $bazel/src/test/java/com/google/devtools/build/android projects/bazel-android/test
mv $bazel/src/java_tools projects/bazel-java-tools
mv $bazel projects/bazel

mkdir -p "$out"
mv projects "$out/projects"
foretype-train corpus "$out"/projects/* --out "$out/corpus" \
  --dev react-native bazel-android bazel-java-tools tomcat-examples jdk.jshell javafx.fxml java.net.http
