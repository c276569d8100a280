# Fetches Debian's and npm's source packages into $out. Sourced by the scripts that build a corpus.

# Source packages, through apt lists of our own, so that the system's stay as they are.
mkdir -p apt/{lists/partial,parts}
for suite in bookworm trixie; do
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $suite main"
done >apt/list
apt=(apt-get -qq -o Dir::Etc::SourceList="$out/apt/list" -o Dir::Etc::SourceParts="$out/apt/parts"
  -o Dir::State::Lists="$out/apt/lists" -o Dir::Cache="$out/apt")
"${apt[@]}" update

# Each of these unpacks a package's `$members`, and prints its folder.
debian() {
  local folder=$out/src/$1/$2
  [ -e "$folder/.done" ] || (mkdir -p "$folder" && cd "$folder" && "${apt[@]}" source --download-only "$2/$1" &&
    tar -xf "$(ls ./*.orig.tar.* | head -1)" --wildcards "$members" && touch .done) >&2
  echo "$folder"
}
from_npm() {
  local name=${1#@}
  local folder=$out/npm/${name//[@\/]/-}
  [ -e "$folder/package" ] || (mkdir -p "$folder" && cd "$folder" && tar -xzf "$(npm pack --silent "$1")" --wildcards "$members")
  echo "$folder"
}
