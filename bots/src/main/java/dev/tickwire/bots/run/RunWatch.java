package dev.tickwire.bots.run;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.internal.live.LivePort;
import dev.tickwire.bots.internal.live.LiveSecond;
import dev.tickwire.bots.internal.measure.Incidents;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Secrets;
import dev.tickwire.common.Text;
import dev.tickwire.common.Threads;
import dev.tickwire.reports.Shard;
import dev.tickwire.reports.load.Counter;
import dev.tickwire.reports.load.InterimGate;
import dev.tickwire.reports.load.InterimResult;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.reports.result.Figures;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Judges a run while it is going: names the gates that it misses, ends it if its plan says so, keeps its files fresh, and
 * feeds its live page. The judging has a thread of its own, so that neither the bots nor their monitor wait for it.
 */
public final class RunWatch implements AutoCloseable {
    private static final int SECONDS_BETWEEN_FILES = 30;

    /** Without a live page, judging that brought no news is not done again sooner. */
    private static final long LONGEST_REST = 5 * RunClock.SECOND;

    /** Judging many groups on many servers takes long, so it rests this many times as long as it worked. */
    private static final int REST_FACTOR = 10;

    private final boolean abortsOnFail;
    private final boolean isShard;
    private final @Nullable LivePort live;
    private final Executor judge;
    private final Map<String, InterimGate.State> announced = new HashMap<>();
    private Consumer<String> console = line -> {};
    private @Nullable Path folder;

    // The monitor's thread and the judging take turns with these.
    private CompletableFuture<Void> judging = CompletableFuture.completedFuture(null);
    private int filesDueAt = SECONDS_BETWEEN_FILES;
    private long restsUntil;
    private long failures;
    private boolean isThreatened = true;
    private boolean isInHold;
    private String lastProblem = "";

    private volatile @Nullable InterimResult latest;

    /**
     * Opens the plan's live port, if it has one.
     *
     * @throws BadInputException if the port cannot be had
     */
    public RunWatch(LoadPlan plan) {
        this(plan, task -> Threads.daemon("tickwire-judge", task).start());
    }

    RunWatch(LoadPlan plan, Executor judge) {
        this.judge = judge;
        abortsOnFail = plan.abortsOnFail();
        isShard = plan.shard().filter(Shard::hasOthers).isPresent();
        live = plan.live().map(LivePort::new).orElse(null);
    }

    /** Sets where lines go that are to stay, and tells it the live page's address. Call it before the ramp. */
    public void announceTo(Consumer<String> console) {
        this.console = line -> console.accept(Text.line(Secrets.ALL.hide(line)));
        liveUrl().ifPresent(url -> console.accept("Watch it at " + url));
    }

    /** Sets the folder whose files are rewritten every 30 s. Call it before the ramp. */
    public void writeTo(Path folder) {
        this.folder = folder;
    }

    /** Shows the verdict on the live page. */
    public void show(LoadResult result) {
        if (live != null) {
            live.state().finish(result);
        }
    }

    /** Closes the live port, once a page that is open has had the verdict. */
    @Override
    public void close() {
        if (live != null) {
            live.close();
        }
    }

    Optional<String> liveUrl() {
        return Optional.ofNullable(live).map(LivePort::url);
    }

    /** Returns the end of a line of status: the gates that are being missed, if any. */
    String missedGates() {
        String names = gates().stream()
                .filter(InterimGate::isMissed)
                .map(gate -> gate.result().name())
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? "" : "   missed: " + names;
    }

    /** Completes when the judging that is under way has ended. For use when the monitor has stopped. */
    CompletableFuture<Void> judging() {
        return judging;
    }

    /** For the monitor's thread. */
    void observe(StartedRun run, RunMonitor.Second second) {
        if (live != null) {
            feed(live, run, second);
        }
        Incidents incidents = run.swarm().incidents();
        long failuresBefore = failures;
        failures = incidents.drops() + incidents.violations() + incidents.failedActions();
        isThreatened |= failures > failuresBefore || looksWorse(second);
        if (second.isLast() || !judging.isDone()) {
            return;
        }
        if (!isInHold && second.phase().equals(RunMonitor.HOLD)) {
            // A slow warm-up, which misses no gate, must not delay the news of a slow hold.
            isInHold = true;
            restsUntil = 0;
        }
        boolean writes = folder != null && second.number() + 1 >= filesDueAt;
        boolean wanted = live != null || isThreatened || isAnyUndecided();
        if (writes || (wanted && run.swarm().clock().now() >= restsUntil)) {
            filesDueAt = writes ? second.number() + 1 + SECONDS_BETWEEN_FILES : filesDueAt;
            isThreatened = false;
            Supplier<InterimResult> interim = run.beginInterim();
            judging = CompletableFuture.runAsync(() -> judge(run, interim, writes ? folder : null), judge);
        }
    }

    private boolean looksWorse(RunMonitor.Second second) {
        InterimResult known = latest;
        return known != null
                && (second.all().count(Counter.FROZEN_MS) > 0
                        || second.bySource().entrySet().stream()
                                .anyMatch(source -> known.isThreatenedBy(
                                        source.getKey().group().name(), source.getValue()::percentileMs)));
    }

    private void judge(StartedRun run, Supplier<InterimResult> interim, @Nullable Path filesIn) {
        RunClock clock = run.swarm().clock();
        long began = clock.now();
        try {
            InterimResult result = interim.get();
            boolean isFirst = latest == null;
            latest = result;
            boolean hadNews = announce(result, began);
            boolean isUrgent = live != null || hadNews || isFirst || (abortsOnFail && isAnyUndecided());
            long rest = isUrgent ? REST_FACTOR * (clock.now() - began) : LONGEST_REST;
            restsUntil = began + Math.min(rest, LONGEST_REST);
            if (live != null) {
                live.state().judged(result);
            }
            result.gates().stream()
                    .filter(gate -> abortsOnFail && gate.state() == InterimGate.State.FAILED)
                    .findFirst()
                    .ifPresent(
                            gate -> run.endEarly("since " + gate.result().gate() + " could no longer be met", false));
            if (filesIn != null) {
                result.writeTo(filesIn);
            }
        } catch (RuntimeException failed) {
            // As on a full disk. The run itself is unharmed, and its end tries again.
            String problem = "The run goes on without an interim result: " + failed.getMessage();
            if (!problem.equals(lastProblem)) {
                console.accept(problem);
            }
            lastProblem = problem;
        }
    }

    /** Says which gates have come to be missed, or are met again, and returns whether there were any. */
    private boolean announce(InterimResult result, long now) {
        boolean hadNews = false;
        for (InterimGate gate : result.gates()) {
            InterimGate.State before = announced.getOrDefault(gate.result().name(), InterimGate.State.MET);
            String news = switch (gate.state()) {
                case MISSED -> "Missing ";
                case FAILED -> "Can no longer meet ";
                case MET -> "Again meeting ";
                case WAITING, UNCLEAR -> "";
            };
            if (!news.isEmpty() && gate.state() != before) {
                announced.put(gate.result().name(), gate.state());
                console.accept(Figures.clock((double) now / RunClock.SECOND) + "  " + news + gate.result());
                hadNews = true;
            }
        }
        return hadNews;
    }

    private boolean isAnyUndecided() {
        return gates().stream().anyMatch(gate -> gate.state() == InterimGate.State.MISSED);
    }

    private List<InterimGate> gates() {
        InterimResult known = latest;
        return known == null ? List.of() : known.gates();
    }

    private void feed(LivePort port, StartedRun run, RunMonitor.Second second) {
        Incidents incidents = run.swarm().incidents();
        List<LiveSecond.Part> parts = second.bySource().entrySet().stream()
                .map(source -> new LiveSecond.Part(
                        source.getKey().group().name(),
                        Secrets.ALL.hide(source.getKey().target().url().toString()),
                        source.getValue()::count,
                        source.getValue().measures()))
                .toList();
        List<LiveSecond.Failure> newest = incidents.latest().stream()
                .map(each ->
                        new LiveSecond.Failure(each.at() / RunClock.MILLISECOND, each.name(), each.who(), each.text()))
                .toList();
        boolean inHold = second.phase().equals(RunMonitor.HOLD);
        // A shard that ended alone would leave the others to pass on a part of the load.
        Runnable end = inHold && !isShard && !second.isLast() ? () -> run.endEarly("from the live page", true) : null;
        port.state()
                .add(
                        run.facts(),
                        new LiveSecond(
                                second.number(),
                                second.phase(),
                                inHold,
                                second.all()::count,
                                second.all().lateness(),
                                parts,
                                incidents.failedActions(),
                                newest),
                        end);
    }
}
