package dev.tickwire.gatling.bridge;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.run.Run;
import dev.tickwire.bots.run.RunWatch;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.HeapWatch;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.Secrets;
import dev.tickwire.common.Text;
import dev.tickwire.common.Threads;
import dev.tickwire.common.files.Names;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.reports.result.ResultFiles;
import dev.tickwire.reports.result.ResultFolder;
import dev.tickwire.reports.result.RunInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A run that Gatling's own launcher started, in a JVM of its own. It has one verdict, on Tickwire's gates and Gatling's
 * assertions together, and it leaves both reports however it ends.
 */
public final class ProjectRun {
    private static final String OUT_PROPERTY = "tickwire.out";
    private static final String LIVE_PROPERTY = "tickwire.live";
    private static final String ABORT_PROPERTY = "tickwire.abortOnFail";
    private static final String LABEL_PREFIX = "tickwire.label.";
    private static final String KIND = "load";
    private static final String OUT_OF_HEAP = "out of heap memory. Give Gatling's JVM more, as with the jvmArg -Xmx2g.";

    /** The status with which Gatling ends when an assertion fails. Build tools show it without a stack trace. */
    private static final int ASSERTIONS_FAILED = 2;

    private static final int SECONDS_TO_CONCLUDE = 30;

    private static @Nullable ResultFolder named;

    private final TickwireProtocol protocol;
    private final Run run;
    private final RunInfo info;
    private final String name;
    private final boolean hasAssertions;
    private final BiConsumer<Verdict, Path> afterRun;
    private final GatlingLog log = new GatlingLog();
    private final CountDownLatch concluded = new CountDownLatch(1);
    private volatile boolean built;
    private @Nullable Path folder;
    private volatile @Nullable RunWatch watch;

    public ProjectRun(
            TickwireProtocol protocol,
            RunInfo info,
            String name,
            boolean hasAssertions,
            BiConsumer<Verdict, Path> afterRun) {
        this.protocol = protocol;
        this.info = info;
        this.hasAssertions = hasAssertions;
        this.afterRun = afterRun;
        run = protocol.run();
        this.name = name;
    }

    /** Claims the folder that {@code tickwire.out} names. It must come before any code of the user's, which may throw. */
    public static void claimFolder() {
        String out = System.getProperty(OUT_PROPERTY);
        try {
            named = out == null ? null : ResultFolder.claim(Path.of(out));
            writeUnfinished(describe(List.of("gatling"), 0), ResultFolder.RUNNING);
        } catch (BadInputException refusal) {
            endWith(refusal);
        }
    }

    /** Describes this process, with the labels in its system properties. */
    public static RunInfo describe(List<String> command, long seed) {
        Map<String, String> labels = System.getProperties().stringPropertyNames().stream()
                .filter(key -> key.startsWith(LABEL_PREFIX))
                .collect(Collectors.toMap(key -> key.substring(LABEL_PREFIX.length()), System::getProperty));
        return RunInfo.capture(command, seed).labelled(labels);
    }

    /** Makes the checks before the ramp, and ends the JVM if one fails. */
    public void before() {
        HeapWatch.start(
                "tickwire: " + OUT_OF_HEAP, Verdict.INVALID.exitStatus(), () -> writeUnfinished(info, OUT_OF_HEAP));
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt, "tickwire shutdown"));
        if (GatlingLog.isForkedByMaven()) {
            // Maven does not end the JVM that it started when it is ended itself.
            ProcessHandle.current().parent().ifPresent(maven -> {
                var unused = maven.onExit().thenRun(run::interrupt);
            });
        }
        protocol.whenBuilt(core -> {
            built = true;
            log.find();
            core.actorSystem().registerOnTermination(this::concludeAfterCrash);
        });
        try {
            RunWatch opened = startWatching();
            run.prepare();
            // After the checks, so that a run that cannot start adds no folder to tickwire-results.
            opened.writeTo(folder());
        } catch (BadInputException | NoVerdictException | UncheckedIOException refusal) {
            writeUnfinished(info, String.valueOf(refusal.getMessage()));
            concluded.countDown();
            endWith(refusal);
        }
    }

    private synchronized Path folder() {
        try {
            if (folder == null) {
                folder = named != null ? named.path() : ResultFolder.createNew(ResultFolder.DEFAULT_PARENT, name);
            }
            return folder;
        } catch (IOException e) {
            throw ResultFiles.unwritable(ResultFolder.DEFAULT_PARENT, e);
        }
    }

    private RunWatch startWatching() {
        LoadPlan.Builder plan = run.plan().toBuilder();
        String port = System.getProperty(LIVE_PROPERTY, "").strip();
        if (!port.matches("\\d{0,9}")) {
            throw new BadInputException(
                    LIVE_PROPERTY + " is " + Text.quoted(port) + ". Give a port, as in -D" + LIVE_PROPERTY + "=8089.");
        }
        if (!port.isEmpty()) {
            plan.live(Integer.valueOf(port));
        }
        String aborts = System.getProperty(ABORT_PROPERTY);
        try {
            if (aborts != null) {
                plan.abortOnFail(aborts.isEmpty() || Names.parseBoolean(aborts));
            }
        } catch (BadInputException wrong) {
            throw new BadInputException(ABORT_PROPERTY + " is " + Text.quoted(aborts) + ". Give true or false.", wrong);
        }
        RunWatch opened = new RunWatch(plan.build());
        opened.announceTo(line -> System.out.println("Tickwire: " + line));
        run.watchWith(opened);
        watch = opened;
        return opened;
    }

    /** Judges the run and writes its result. After a pass, Gatling goes on as usual. */
    public void after() {
        try {
            if (conclude() != Verdict.PASS) {
                // A hook has no other way to fail a run but to throw, for which Gatling prints "Run crashed" and draws
                // nothing.
                System.exit(ASSERTIONS_FAILED);
            }
        } catch (UncheckedIOException unwritable) {
            endWith(unwritable);
        }
    }

    /** Gatling skips the simulation's hook when it crashes, as on an empty feeder, but it still closes its actors. */
    private @Nullable Void concludeAfterCrash() {
        if (!run.isFinished()) {
            run.invalid("Gatling crashed, and its output says why.");
            run.interrupt();
            conclude();
        }
        return null;
    }

    /** Holds the JVM's shutdown back while Gatling stops, and the result is written. */
    private void interrupt() {
        run.interrupt();
        if (!built && concluded.getCount() > 0) {
            writeUnfinished(info, "Gatling ended before its first user started.");
            return;
        }
        Threads.await(() -> concluded.await(SECONDS_TO_CONCLUDE, TimeUnit.SECONDS));
    }

    private Verdict conclude() {
        try {
            LoadResult result = withAssertions(run.finish());
            System.out.println(Secrets.ALL.hide(result.summary()));
            System.out.println("Report: " + result.writeTo(folder()).toAbsolutePath());
            try (RunWatch ending = watch) {
                if (ending != null) {
                    ending.show(result);
                }
            }
            Verdict verdict = result.verdict();
            if (verdict != Verdict.PASS) {
                String failure = Secrets.ALL.hide(
                        "Tickwire's verdict is " + verdict + ": " + String.join(" ", result.reasons()));
                drawGatlingReport(failure);
                System.out.println(failure);
            }
            callAfterRun(verdict);
            return verdict;
        } finally {
            if (named != null) {
                named.close();
            }
            concluded.countDown();
        }
    }

    private LoadResult withAssertions(LoadResult result) {
        if (!hasAssertions || run.isInterrupted()) {
            return result;
        }
        return log.isFound()
                ? result.withFailedAssertions(log.failedAssertions())
                : result.launchedBy(
                        info,
                        List.of(
                                "Gatling's assertions cannot be judged, since its simulation.log was not found. "
                                        + "Run Gatling in a JVM of its own, with its file data writer on and a results folder to itself."));
    }

    private void drawGatlingReport(String failure) {
        try {
            log.drawReport(failure).ifPresent(page -> System.out.println("Gatling's report: " + page));
        } catch (RuntimeException | LinkageError unreadable) {
            // As after a crash before the first user, or without gatling-charts-highcharts.
            System.out.println("Gatling's report cannot be drawn: " + Text.line(unreadable.toString()));
        }
    }

    /** A hook that throws fails the build, so no pass may stay. */
    private void callAfterRun(Verdict verdict) {
        try {
            afterRun.accept(verdict, folder());
        } catch (RuntimeException | AssertionError thrown) {
            writeUnfinished(info, "The simulation's afterRun threw " + thrown + ".");
            throw thrown;
        }
    }

    private static void writeUnfinished(RunInfo info, String reason) {
        if (named != null) {
            named.writeUnfinished(KIND, info, reason);
        }
    }

    private static void endWith(RuntimeException refusal) {
        System.err.println("tickwire: " + Secrets.ALL.hide(String.valueOf(refusal.getMessage())));
        if (named != null) {
            named.close();
        }
        System.exit(ASSERTIONS_FAILED);
    }
}
