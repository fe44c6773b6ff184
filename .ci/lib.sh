# A noisy neighbour can starve the generator, which rightly gives no verdict. Only that is tried again; a failure never is.
until_verdict() {
  local status
  for _ in 1 2 3 4 5; do
    "$@" && return
    status=$?
    ((status == 3)) || break
  done
  return "$status"
}

# Runs the given integration tests on the jar that the verify step built. Further arguments are Maven's.
integration_tests() {
  local tests=$1
  shift
  # The phase lets Maven find the other modules, and the test classes that they share, with nothing installed.
  mvn -B -o -q -Dquick "$@" -pl cli -am -Dmaven.main.skip test-compile failsafe:integration-test failsafe:verify \
    -Dit.test="$tests" -Dfailsafe.failIfNoSpecifiedTests=false
}

# Fails unless the last run of each given test class passed with nothing skipped.
ran_whole() {
  local class
  for class; do
    grep -q 'errors="0" skipped="0" failures="0"' cli/target/failsafe-reports/TEST-*."$class".xml || return
  done
}
