# Sourced by the other scripts: sets JAVA_HOME to a JDK of version 25 or later, or exits.
# It reads each JDK's release file, because starting a JVM to ask would double a short run.
# With java_tool=java, a runtime without a compiler will do.

is_jdk_25() {
  [ -x "$1/bin/${java_tool:-javac}" ] && [ -r "$1/release" ] || return 1
  while IFS='=' read -r key value; do
    if [ "$key" = JAVA_VERSION ]; then
      value=${value#\"}
      [ "${value%%[!0-9]*}" -ge 25 ] && JAVA_HOME=$1 && return 0
    fi
  done < "$1/release"
  return 1
}

find_jdk() {
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/*/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    is_jdk_25 "$home" && return 0
  done
  tool=$(command -v "${java_tool:-javac}") && tool=$(readlink -f "$tool") && is_jdk_25 "${tool%/bin/*}"
}

if ! find_jdk; then
  echo "lockstep: JDK 25 or later was not found." >&2
  echo "Install one from https://adoptium.net, or set JAVA_HOME to the one that you have." >&2
  exit 2
fi
export JAVA_HOME
