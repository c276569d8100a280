#!/usr/bin/env bash
# Rebuilds the two corpora of the shipped weights in DIR (default: data). Needs Debian 12's apt lists, npm and unzip.
set -euo pipefail
sources=$(realpath "$(dirname "$0")/configs/debian_sources.txt")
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
held_out=(react-native bazel-android bazel-java-tools tomcat-examples jdk.jshell javafx.fxml java.net.http)
foretype-train corpus "$out"/projects/* --out "$out/corpus" --dev "${held_out[@]}"

# Source packages, through apt lists of our own, so that the system's stay as they are.
mkdir -p apt/{lists/partial,parts}
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main" >apt/list
apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/list" -o Dir::Etc::SourceParts="$PWD/apt/parts"
  -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt")
"${apt[@]}" update
while read -r package; do
  mkdir -p "debian/$package" "$out/applications/$package"
  (
    cd "debian/$package"
    "${apt[@]}" source --download-only "$package"
    tar -xf "$(ls ./*.orig.tar.* | head -1)" --wildcards '*.java'
    # Many projects teach more than a few large ones. Copies of the projects that we measure on stay out.
    find . -name '*.java' -type f | grep -Ev '/(gson|ibatis|retrofit2?|springframework/data|resources|testData)/' |
      LC_ALL=C sort | shuf -n 400 --random-source=<(yes) | xargs -d '\n' cp --parents -t "$out/applications/$package"
  )
  rm -r "debian/$package"
done <"$sources"
foretype-train corpus "$out"/projects/* "$out"/applications/* --out "$out/wide-corpus" --dev "${held_out[@]}"
