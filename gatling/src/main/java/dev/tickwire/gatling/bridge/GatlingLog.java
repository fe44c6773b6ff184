package dev.tickwire.gatling.bridge;

import io.gatling.charts.report.ReportsGenerationInputs;
import io.gatling.charts.report.ReportsGenerator;
import io.gatling.charts.stats.LogFileData;
import io.gatling.charts.stats.LogFileReader;
import io.gatling.core.Predef$;
import io.gatling.core.config.GatlingConfiguration;
import io.gatling.javaapi.core.CoreDsl;
import io.gatling.shared.model.assertion.AssertionMessage;
import io.gatling.shared.model.assertion.AssertionResult;
import io.gatling.shared.model.assertion.AssertionValidator;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * This run's {@code simulation.log}, from which Gatling judges its assertions and draws its report. Gatling does both only
 * after the simulation's last hook, which is too late for one verdict, and it tells no hook where the log is.
 */
final class GatlingLog {
    /** Where Gatling's Maven plugin keeps the arguments of the JVM that it starts. */
    private static final String MAVEN_ARGUMENTS = "META-INF/args.txt";

    private static final Pattern RESULTS_FOLDER =
            Pattern.compile("(?:^|\\s)(?:-rf|--results-folder)\\s(.+?)(?=\\s--?[a-z-]+(?:\\s|$)|$)");
    private static final Pattern NO_REPORTS = Pattern.compile("(?:^|\\s)(?:-nr|--no-reports)(?:\\s|$)");

    /** Maven's and Gradle's, for a Gatling that runs inside the build's own JVM. */
    private static final List<String> USUAL_FOLDERS = List.of("target/gatling", "build/reports/gatling");

    private final String arguments = arguments();
    private final Set<Path> earlierRuns = runs().collect(Collectors.toSet());
    private final GatlingConfiguration configuration = Predef$.MODULE$._configuration();
    private @Nullable Path folder;
    private @Nullable LogFileData data;

    static boolean isForkedByMaven() {
        return ClassLoader.getSystemResource(MAVEN_ARGUMENTS) != null;
    }

    /** Looks for the log, which Gatling has just opened. Another run, such as another shard, may have opened one beside it. */
    void find() {
        List<Path> fresh = runs().filter(run -> !earlierRuns.contains(run)).toList();
        folder = fresh.stream()
                .filter(run -> fresh.size() == 1 || isOpenHere(logIn(run)))
                .findFirst()
                .orElse(null);
    }

    boolean isFound() {
        return folder != null;
    }

    /** Returns the assertions that do not hold, in Gatling's words. The log must be found, and closed. */
    List<String> failedAssertions() {
        return assertionResults().stream()
                .filter(result -> !result.success())
                .map(result -> AssertionMessage.message(result.assertion())
                        + (result instanceof AssertionResult.Resolved resolved
                                ? ", but it was " + resolved.actualValue()
                                : " (" + ((AssertionResult.ResolutionError) result).error() + ")"))
                .toList();
    }

    /** Draws Gatling's report with one more failed assertion, unless reports are off or there was no request to show. */
    Optional<Path> drawReport(String failure) {
        if (folder == null
                || NO_REPORTS.matcher(arguments).find()
                || data().allRequestPaths().isEmpty()) {
            return Optional.empty();
        }
        List<AssertionResult> results = new ArrayList<>(assertionResults());
        // The report shows only the text of such a result.
        results.add(new AssertionResult.ResolutionError(
                CoreDsl.global().failedRequests().count().is(0L).asScala(), failure));
        return Optional.of(new ReportsGenerator(
                        configuration.data().zoneId(),
                        configuration.core().charset(),
                        folder.getParent(),
                        configuration.reports())
                .generateFor(new ReportsGenerationInputs(
                        String.valueOf(folder.getFileName()),
                        data(),
                        CollectionConverters.asScala(results).toList())));
    }

    private List<AssertionResult> assertionResults() {
        return CollectionConverters.asJava(new AssertionValidator(data()).validateAssertions(data().assertions()));
    }

    private LogFileData data() {
        if (data == null) {
            data = new LogFileReader(logIn(Optional.ofNullable(folder).orElseThrow()), configuration).read();
        }
        return data;
    }

    private Stream<Path> runs() {
        Matcher given = RESULTS_FOLDER.matcher(arguments);
        return (given.find() ? Stream.of(given.group(1)) : USUAL_FOLDERS.stream())
                .flatMap(results -> Stream.ofNullable(new File(results).listFiles()))
                .flatMap(Stream::of)
                .map(run -> run.toPath().toAbsolutePath())
                .filter(run -> logIn(run).isFile());
    }

    /** Only Linux can tell. */
    private static boolean isOpenHere(File log) {
        return Stream.ofNullable(new File("/proc/self/fd").listFiles())
                .flatMap(Stream::of)
                .anyMatch(descriptor -> {
                    try {
                        return Files.isSameFile(descriptor.toPath(), log.toPath());
                    } catch (IOException closedMeanwhile) {
                        return false;
                    }
                });
    }

    private static File logIn(Path run) {
        return run.resolve("simulation.log").toFile();
    }

    private static String arguments() {
        try (InputStream maven = ClassLoader.getSystemResourceAsStream(MAVEN_ARGUMENTS)) {
            return maven == null
                    ? System.getProperty("sun.java.command", "")
                    : new String(maven.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
