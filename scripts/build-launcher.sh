# Sourced by ../lockstep: builds a checkout's jar, and the cache of loaded classes that makes a family of commands start fast.

build() {
  # Dated before the build, so that a file changed during it counts as newer.
  echo "$JAVA_HOME" > "$built/new/jdk"
  if [ -f "$root/pom.xml" ]; then
    echo "lockstep: building, which takes a minute the first time" >&2
    "$root/scripts/mvn" --quiet -Dquick -Dmaven.test.skip --projects cli --also-make package || exit 2
    rm -f "$built/jdk"
    mv "$root/cli/target/lockstep.jar" "$jar"
  fi
  rm -f "$built"/*.aot "$built"/*.log
  mv "$built/new/jdk" "$built/jdk"
}

train() {
  echo "lockstep: preparing to start fast, which takes a few seconds once" >&2
  cd "$root/examples"
  # Without the cache Lockstep only starts more slowly, so a failure here is no reason to stop.
  # shellcheck disable=SC2086 # The options are meant to be split.
  "$JAVA_HOME/bin/java" "@$root/config/jvm.options" $memory -XX:AOTCacheOutput="$built/new/$family.aot" -cp "$jar" \
    dev.lockstep.cli.Training "$family" "$built/new" > "$built/new/$family.log" 2>&1 && mv "$built/new/$family.aot" "$built/"
  mv "$built/new/$family.log" "$built/"
}

prepare() {
  trap 'rm -rf "$built/new"' EXIT
  trap 'exit 2' HUP INT TERM
  is_current || build
  [ -e "$built/$family.log" ] || train
}

# Parallel runs, as under make -j, wait for the first one's build.
build_alone() {
  until ln -s "$$" "$built/builder" 2> /dev/null; do
    builder=$(readlink "$built/builder") || continue
    if kill -0 "$builder" 2> /dev/null; then sleep 1; else rm -f "$built/builder"; fi
  done
  mkdir -p "$built/new"
  status=0
  (prepare) < /dev/null >&2 || status=$?
  rm -f "$built/builder"
  [ "$status" = 0 ] || exit "$status"
}

if mkdir -p "$built" 2> /dev/null && [ -w "$built" ]; then
  build_alone
elif [ -f "$root/pom.xml" ]; then
  echo "lockstep: cannot write to $built" >&2
  exit 2
fi
