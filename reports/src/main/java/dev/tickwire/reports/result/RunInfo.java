package dev.tickwire.reports.result;

import dev.tickwire.common.ChildCommand;
import dev.tickwire.common.Machine;
import dev.tickwire.common.SecretArguments;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * What was run, and on what.
 *
 * @param version Tickwire's version
 * @param command the command line, quoted for a shell, without the credentials that URLs may carry
 * @param seed the seed of all the run's random choices
 * @param time when the run began, in ISO 8601
 * @param labels the user's own, and the commit that a CI system named
 */
public record RunInfo(
        String version,
        String command,
        long seed,
        String time,
        Machine.Hardware hardware,
        Jvm jvm,
        Machine.Container container,
        Map<String, String> labels) {

    /** Version 1.0.0 wrote no labels. */
    public RunInfo {
        labels = Objects.requireNonNullElse(labels, Map.of());
    }

    /** The Java runtime. */
    public record Jvm(String name, String version, long maxHeapBytes) {}

    /**
     * Describes this process, now.
     *
     * @param command the words of the command line, the program's name first
     */
    public static RunInfo capture(List<String> command, long seed) {
        return new RunInfo(
                productVersion(),
                commandLine(command),
                seed,
                Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString(),
                Machine.hardware(),
                new Jvm(
                        System.getProperty("java.vm.name"),
                        Runtime.version().toString(),
                        Runtime.getRuntime().maxMemory()),
                Machine.container(),
                Labels.ofCi(System::getenv));
    }

    /** Returns this with a user's labels, which replace those of the same keys. */
    public RunInfo labelled(Map<String, String> given) {
        return new RunInfo(version, command, seed, time, hardware, jvm, container, Labels.plus(labels, given));
    }

    /** Returns this as a part of the run that another command launched. */
    public RunInfo launchedBy(RunInfo launcher) {
        return new RunInfo(version, launcher.command, seed, time, hardware, jvm, container, launcher.labels);
    }

    /** Joins words into a line that a POSIX shell splits into the same words, with stars for its secrets. */
    public static String commandLine(List<String> words) {
        return quoted(SecretArguments.mask(words));
    }

    /** As {@link #commandLine}, for the command of a user's server. */
    public static String childCommandLine(List<String> words) {
        return quoted(new ChildCommand(words).shown());
    }

    private static String quoted(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Returns Tickwire's version, or {@code development} outside a built jar. */
    public static String productVersion() {
        Properties built = new Properties();
        try (InputStream in =
                RunInfo.class.getResourceAsStream("/META-INF/maven/dev.tickwire/tickwire-reports/pom.properties")) {
            if (in != null) {
                built.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Tickwire's jar cannot be read. Build or download it again.", e);
        }
        return built.getProperty("version", "development");
    }
}
