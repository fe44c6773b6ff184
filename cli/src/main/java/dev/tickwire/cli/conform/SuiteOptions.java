package dev.tickwire.cli.conform;

import dev.tickwire.cli.common.Conclusion;
import dev.tickwire.cli.common.Interruption;
import dev.tickwire.cli.common.OutOption;
import dev.tickwire.cli.common.Progress;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.SecretArguments;
import dev.tickwire.common.files.TextFile;
import dev.tickwire.conformance.run.Case;
import dev.tickwire.conformance.run.KnownFailing;
import dev.tickwire.conformance.run.Options;
import dev.tickwire.conformance.run.Runner;
import dev.tickwire.conformance.run.Target;
import dev.tickwire.conformance.suite.Suite;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.conformance.ConformanceResult;
import dev.tickwire.reports.result.RunInfo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that both suites take, and the run that they describe. */
final class SuiteOptions {
    private static final int MAX_JOBS = 1024;

    @Option(
            names = "--only",
            paramLabel = "PATTERN",
            arity = "1..*",
            split = ",",
            description = "Run only these: a case id or part of one, a section (chat), a rule (ROOM-9) or a glob.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--wire",
            paramLabel = "W",
            arity = "1..*",
            split = ",",
            description = "Use only these of tcp, ws-binary and ws-json.")
    private List<Wire> wires = new ArrayList<>();

    @Option(
            names = "--require",
            paramLabel = "CAPABILITY",
            arity = "1..*",
            split = ",",
            description = "Fail if one of these is not offered, instead of only skipping its cases.")
    private List<String> required = new ArrayList<>();

    @Option(
            names = "--known-failing",
            paramLabel = "FILE",
            description = "Case ids, one a line, that may fail. One that passes fails the run.")
    private @Nullable Path knownFailing;

    @Option(names = "--strict", description = "Fail a broken SHOULD too.")
    private boolean strict;

    @Option(names = "--slow", description = "Also run the cases that wait over 35 s.")
    private boolean slow;

    @Option(names = "--list", description = "Print the chosen cases and run nothing.")
    private boolean list;

    @Option(names = "--jobs", paramLabel = "N", description = "How many cases run at once.")
    private @Nullable Integer jobs;

    @Option(
            names = "--ready-timeout",
            paramLabel = "TIME",
            description = "How long the server or adapter may take to start (default: 60s).")
    private Duration readyTimeout = Options.READY_TIMEOUT;

    @Mixin
    private OutOption out;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    Duration readyTimeout() {
        return readyTimeout;
    }

    /**
     * Lists or runs a suite, and returns the exit status.
     *
     * @param targetWords the arguments that name the target, for the command that reruns a case
     */
    <T> int run(Suite<T> suite, List<String> targetWords) {
        return run(suite, targetWords, wire -> List.of("--wire", wire.toString()));
    }

    /** Lists or runs the cases of a game from a file, which has one transport and none of Tickwire's wires. */
    <T> int runGame(Suite<T> suite, List<String> targetWords) {
        if (!wires.isEmpty() || !required.isEmpty()) {
            throw new BadInputException(
                    "--wire and --require are for Tickwire's own protocol. Leave them out with --dialect.");
        }
        return run(suite, targetWords, wire -> List.of());
    }

    boolean onlyLists() {
        return list;
    }

    private <T> int run(Suite<T> suite, List<String> targetWords, Function<Wire, List<String>> wireWords) {
        Options options = options();
        var runner = new Runner<>(suite.name(), suite.cases(), options);

        if (list) {
            runner.list().forEach(command.commandLine().getOut()::println);
            return 0;
        }
        Path folder = out.create("conform-" + suite.name());
        RunInfo info = Conclusion.runInfo(command, 0);

        Thread main = Thread.currentThread();
        var starting = new AtomicBoolean(true);
        Runnable stop = () -> {
            runner.stop();
            if (starting.get()) {
                main.interrupt();
            }
        };
        try (var interruption = Interruption.watch(stop)) {
            ConformanceResult result;
            try (var progress = Progress.on(command.commandLine().getErr());
                    Target<T> target = start(suite, options, progress)) {
                starting.set(false);
                progress.endStage();
                result = runner.run(
                        target, info, (each, wire) -> rerun(each, wireWords.apply(wire), targetWords), show(progress));
            } catch (NoVerdictException | InterruptedException e) {
                Thread.interrupted();
                String reason = interruption.requested() ? "the run was interrupted" : "" + e.getMessage();
                ConformanceResult.notStarted(info, suite.name(), RunInfo.commandLine(targetWords), reason)
                        .writeTo(folder);
                throw new NoVerdictException(reason, e);
            }
            Thread.interrupted();
            return Conclusion.of(result, folder, command);
        }
    }

    /** The thread is interrupted if the user gives up meanwhile. */
    private static <T> Target<T> start(Suite<T> suite, Options options, Progress progress) throws InterruptedException {
        progress.update("Waiting for the " + suite.name());
        return suite.starter().start(options, progress::println);
    }

    private Options options() {
        if (jobs != null && (jobs < 1 || jobs > MAX_JOBS)) {
            throw new BadInputException("--jobs " + jobs + " is out of range. Give 1 to " + MAX_JOBS + ".");
        }
        if (readyTimeout.isZero() || readyTimeout.isNegative()) {
            throw new BadInputException("--ready-timeout leaves no time to start. Give a time such as 60s.");
        }
        KnownFailing known = knownFailing == null
                ? KnownFailing.NONE
                : KnownFailing.parse(knownFailing.toString(), TextFile.read(knownFailing, 1));
        return new Options(only, Set.copyOf(wires), Set.copyOf(required), known, strict, slow, jobs == null ? 0 : jobs);
    }

    private String rerun(Case<?> failed, List<String> wireWords, List<String> targetWords) {
        List<String> words = new ArrayList<>(List.of("tickwire", "conform", command.name()));
        words.addAll(List.of("--only", failed.id()));
        words.addAll(wireWords);
        if (strict) {
            words.add("--strict");
        }
        if (slow) {
            words.add("--slow");
        }
        words.addAll(targetWords);
        return rerunLine(words);
    }

    static String rerunLine(List<String> words) {
        String line = RunInfo.commandLine(words);
        return SecretArguments.mask(words).equals(words)
                ? line
                : line + "  # *** stands for what may be a secret; put it back";
    }

    private static Runner.Listener show(Progress progress) {
        var failed = new AtomicInteger();
        return (result, done, total) -> {
            int count = result.failsRun() ? failed.incrementAndGet() : failed.get();
            progress.update(done + " of " + total + " tests done" + (count == 0 ? "" : ", " + count + " failed"));
        };
    }
}
