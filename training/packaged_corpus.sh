#!/usr/bin/env bash
# Rebuilds in DIR (default: data) the corpora of the shipped networks, and the projects of the shipped mixer.
# Needs Debian 12's apt lists, micromamba, npm and unzip.
set -euo pipefail
configs=$(realpath "$(dirname "$0")/configs")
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
unpack() {
  mkdir -p "debian/$1"
  (cd "debian/$1" && "${apt[@]}" source --download-only "$1" && tar -xf "$(ls ./*.orig.tar.* | head -1)" --wildcards '*.java')
}
# Copies of the projects that we measure on stay out.
unwanted='/(gson|ibatis|retrofit2?|springframework/data|resources|testData)(/|$)'
shuffled() { LC_ALL=C sort -u | shuf --random-source=<(yes) "$@"; }
copy_to() { mkdir -p "$1" && xargs -d '\n' cp --parents -t "$1"; }
# Many projects teach more than a few large ones. The attentive network gets whole folders, of related files.
some_files() { find . -name '*.java' -type f | grep -Ev "$unwanted" | shuffled -n 400; }
some_folders() {
  find . -name '*.java' -type f -printf '%h\n' | grep -Ev "$unwanted" | shuffled |
    while read -r folder; do find "$folder" -maxdepth 1 -name '*.java' -type f | LC_ALL=C sort; done | sed -n 1,2500p
}
while read -r package; do
  unpack "$package"
  (cd "debian/$package" && some_files | copy_to "$out/applications/$package" && some_folders | copy_to "$out/related/$package")
  rm -r "debian/$package"
done <"$configs/debian_sources.txt"
foretype-train corpus "$out"/projects/* "$out"/applications/* --out "$out/wide-corpus" --dev "${held_out[@]}"

# The attentive network reads a newer JDK, which has records and patterns.
micromamba create -q -y -p "$PWD/jdk" -c conda-forge openjdk=25.0.2
unzip -q "$(find jdk -name src.zip | head -1)" '*.java' -d jdk25
mkdir "$out/related/java.base"
mv jdk25/java.base/java "$out/related/java.base/"
mv jdk25/{java.net.http,jdk.compiler,jdk.javadoc,jdk.jfr,jdk.jpackage,jdk.jshell} "$out/related/"
cp -r "$out"/projects/{bazel-android,bazel-java-tools,javafx.controls,react-native,tomcat-examples} "$out/related/"
(cd "$out/projects/bazel" && some_folders | copy_to "$out/related/bazel")
held_out=(android-platform-frameworks-data-binding bazel-android bazel-java-tools dropwizard-metrics epubcheck hikaricp
  httpcomponents-client5 jabref jakarta-jmeter jdk.jshell jolokia tomcat-examples zip4j)
foretype-train corpus "$out"/related/* --out "$out/attentive-corpus" --cap 4000 --dev "${held_out[@]}"

# The mixer's projects: those held out just above, and some that no network has read.
mkdir "$out/mixer"
for project in "${held_out[@]}"; do cp -r "$out/related/$project" "$out/mixer/"; done
while read -r package; do
  unpack "$package"
  (cd "debian/$package" && find . -name '*.java' -type f | copy_to "$out/mixer/$package")
done <"$configs/ranker_sources.txt"
for package in cordova-android@12.0.1 @capacitor/android@5.7.0 react-native-firebase@5.6.0; do
  archive=$(npm pack --silent "$package")
  mkdir "$out/mixer/${archive%-*}"
  tar -xzf "$archive" -C "$out/mixer/${archive%-*}" --wildcards '*.java'
done
