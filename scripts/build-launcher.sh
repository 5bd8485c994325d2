# Sourced by ../lockstep: builds the jar, and the cache of loaded classes that makes it start fast.

build() {
  trap 'rm -rf "$built/new"' EXIT
  trap 'exit 2' HUP INT TERM
  is_current && return
  echo "lockstep: building, which takes a minute the first time" >&2
  # Dated before the build, so that a file changed during it counts as newer.
  echo "$JAVA_HOME" > "$built/new/jdk"
  "$root/scripts/mvn" --quiet -Dquick -Dmaven.test.skip --projects cli --also-make package || exit 2
  rm -f "$built/jdk"
  mv "$root/cli/target/lockstep.jar" "$built/lockstep.jar"
  cd "$root/examples"
  # Without the cache Lockstep only starts more slowly, so a failure here is no reason to stop.
  # shellcheck disable=SC2086
  "$JAVA_HOME/bin/java" $options -XX:AOTCacheOutput="$built/new/lockstep.aot" -cp "$built/lockstep.jar" \
    dev.lockstep.cli.Training "$built/new" > "$built/training.log" 2>&1 && mv "$built/new/lockstep.aot" "$built/"
  mv "$built/new/jdk" "$built/jdk"
}

mkdir -p "$built"
# Parallel runs, as under make -j, wait for the first one's build.
until ln -s "$$" "$built/builder" 2> /dev/null; do
  builder=$(readlink "$built/builder") || { [ -w "$built" ] && continue; echo "lockstep: cannot write to $built" >&2; exit 2; }
  if kill -0 "$builder" 2> /dev/null; then sleep 1; else rm -f "$built/builder"; fi
done
mkdir -p "$built/new"
status=0
(build) < /dev/null >&2 || status=$?
rm -f "$built/builder"
[ "$status" = 0 ] || exit "$status"
