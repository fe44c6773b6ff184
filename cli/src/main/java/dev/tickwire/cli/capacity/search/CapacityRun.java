package dev.tickwire.cli.capacity.search;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.driver.Ceiling;
import dev.tickwire.bots.run.MetricsScraper;
import dev.tickwire.cli.process.MeasuredServer;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.capacity.Bottleneck;
import dev.tickwire.reports.capacity.CapacityResult;
import dev.tickwire.reports.capacity.Cause;
import dev.tickwire.reports.capacity.Finding;
import dev.tickwire.reports.capacity.FleetPlan;
import dev.tickwire.reports.capacity.Setup;
import dev.tickwire.reports.capacity.Step;
import dev.tickwire.reports.load.Counter;
import dev.tickwire.reports.load.LoadData;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.reports.load.ServerMetrics;
import dev.tickwire.reports.load.ServerUsage;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.RunInfo;
import dev.tickwire.scenarios.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One whole capacity measurement: the checks before it, the search with real load runs, and its result. */
public final class CapacityRun {
    /**
     * What the user asks of a search.
     *
     * @param ramp null to suit each step's players
     */
    public record Wishes(
            int minPlayers,
            int maxPlayers,
            @Nullable Duration ramp,
            Duration hold,
            Duration confirmHold,
            Duration timeLimit,
            FleetPlan fleet) {}

    private static final Duration SHORTEST_RAMP = Duration.ofSeconds(2);
    private static final Duration LONGEST_RAMP = Duration.ofSeconds(10);
    private static final int RECOVERY_TRIES = 3;
    private static final Duration RECOVERY_PAUSE = Duration.ofSeconds(2);

    private final Workload workload;
    private final LoadPlan template;
    private final Wishes wishes;
    private final RunInfo info;
    private final Generator generator;
    private final long began = System.nanoTime();
    private volatile boolean stopped;
    private List<String> wires = List.of();
    private @Nullable String dialect;
    private final Set<String> networks = new TreeSet<>();
    private double usualBytesPerPlayer = Double.NaN;
    private boolean overloaded;

    /** Prepares a measurement, whose time starts now. */
    public CapacityRun(Workload workload, LoadPlan template, Wishes wishes, RunInfo info, Generator generator) {
        this.generator = generator;
        this.workload = workload;
        this.template = template;
        this.wishes = wishes;
        this.info = info;
    }

    /**
     * Checks descriptors, ports and the server's limits, and returns the bounds that they leave the search.
     *
     * @throws NoVerdictException if they leave it no sense
     */
    public SearchPlan check(MeasuredServer server) {
        Ceiling ceiling = generator.check(server.aim(template).toBuilder()
                .players(Math.max(2, wishes.minPlayers()))
                .build());
        boolean byUser = wishes.maxPlayers() <= ceiling.players();
        Cause cause = byUser
                ? new Cause(Bottleneck.MAX_PLAYERS, "No more were tried. Raise --max-players to find the limit.")
                : ceiling.ofServer()
                        ? new Cause(Bottleneck.CONFIGURED_LIMIT, ceiling.reason())
                        : new Cause(Bottleneck.GENERATOR, "The generator can play no more: " + ceiling.reason());
        return new SearchPlan(
                template.roomSize(),
                wishes.minPlayers(),
                (int) Math.min(wishes.maxPlayers(), ceiling.players()),
                cause,
                wishes.hold(),
                wishes.confirmHold(),
                wishes.timeLimit().minus(elapsed()));
    }

    /**
     * Searches.
     *
     * @param status gets a line on the running step once a second
     * @param ended gets each step that has ended
     */
    public CapacityResult run(MeasuredServer server, SearchPlan plan, Consumer<String> status, Consumer<Step> ended) {
        Trial trial = (phase, players, hold) -> {
            Step step = play(server, phase, players, hold, status);
            ended.accept(step);
            return step;
        };
        Finding finding = new CapacitySearch(plan, trial, System::nanoTime, () -> stopped).run();
        return result(server.whereabouts(), server.machines(), finding);
    }

    /** Returns the result of a search that could not begin. */
    public CapacityResult notStarted(String reason) {
        var nowhere =
                new MeasuredServer.Whereabouts("none was reached", Figures.ABSENT, Figures.ABSENT, false, Double.NaN);
        Cause none = new Cause(Bottleneck.UNKNOWN, "No count was tried.");
        return result(nowhere, 1, new Finding(0, true, false, null, none, List.of(), List.of(reason)));
    }

    /** Returns whether {@link #stop} was called. */
    public boolean isStopped() {
        return stopped;
    }

    private CapacityResult result(MeasuredServer.Whereabouts where, int machines, Finding finding) {
        Setup setup = new Setup(
                workload.name(),
                wires,
                template.roomSize(),
                template.gates(),
                where.server(),
                where.serverCores(),
                where.generatorCores(),
                where.sameMachine(),
                wishes.minPlayers(),
                machines,
                dialect,
                String.join(", ", networks));
        return new CapacityResult(info, setup, finding, elapsed().toMillis(), wishes.fleet());
    }

    /** Makes {@link #run} return soon, with what it has found so far. Any thread may call it. */
    public void stop() {
        stopped = true;
        generator.stop();
    }

    /** A server that is still working off an overload may not answer in time, so it gets a moment to recover. */
    private Step play(MeasuredServer server, Step.Phase phase, int players, Duration hold, Consumer<String> status) {
        for (int attempt = 1; ; attempt++) {
            try {
                Step step = measure(server, phase, stepPlan(server, players, hold), status);
                overloaded = step.verdict() != Verdict.PASS;
                return step;
            } catch (NoVerdictException e) {
                if (!overloaded || attempt == RECOVERY_TRIES || stopped) {
                    throw e;
                }
                LockSupport.parkNanos(RECOVERY_PAUSE.toNanos());
                server.revive();
            }
        }
    }

    /** The usual ramp is a millisecond a player, within 2 to 10 seconds. */
    private LoadPlan stepPlan(MeasuredServer server, int players, Duration hold) {
        Duration usualRamp =
                Duration.ofMillis(Math.max(SHORTEST_RAMP.toMillis(), Math.min(LONGEST_RAMP.toMillis(), players)));
        return server.aim(template).toBuilder()
                .players(players)
                .ramp(Objects.requireNonNullElse(wishes.ramp(), usualRamp))
                .duration(hold)
                .build();
    }

    private Step measure(MeasuredServer server, Step.Phase phase, LoadPlan plan, Consumer<String> status) {
        Optional<MetricsScraper> scraper = server.scrape();
        try {
            Generator.Outcome outcome = generator.play(plan, status);
            if (stopped) {
                throw CapacitySearch.interruption();
            }
            noteLoad(outcome.result().data());
            ServerMetrics metrics = scraper.map(MetricsScraper::stop)
                    .or(() -> Optional.ofNullable(outcome.result().data().server()))
                    .orElse(ServerMetrics.NONE);
            return step(server, phase, outcome, metrics);
        } finally {
            scraper.ifPresent(MetricsScraper::close);
        }
    }

    /** Keeps what another search must have in common with this one for the two to be compared. */
    private void noteLoad(LoadData data) {
        wires = data.plan().wires();
        dialect = data.plan().dialect().equals("tickwire") ? null : data.plan().dialect();
        data.slices().stream()
                .filter(slice -> !slice.network().name().equals("direct"))
                .forEach(slice -> networks.add(slice.group() + " on " + slice.describeNetwork()));
    }

    private Step step(MeasuredServer server, Step.Phase phase, Generator.Outcome outcome, ServerMetrics metrics) {
        LoadResult result = outcome.result();
        LoadData data = result.data();
        ServerUsage usage = metrics.overHoldOf(data);
        List<ServerUsage> each =
                metrics.each().stream().map(one -> one.overHoldOf(data)).toList();
        double received = data.timeline().meanOverHold(Counter.BYTES_RECEIVED);
        double[] delay = result.measure(data.inputDelay()).raw().percentiles(50, 99);
        MeasuredServer.Whereabouts where = server.whereabouts();
        Diagnosis.Circumstances around = new Diagnosis.Circumstances(
                server.revive().orElse(null),
                where.memoryLimitBytes(),
                where.sameMachine() ? outcome.machineBusy() : Double.NaN,
                usualBytesPerPlayer,
                generator.advice());
        boolean passed = result.verdict() == Verdict.PASS;
        if (passed) {
            usualBytesPerPlayer = received / data.timeline().meanOverHold(Counter.PLAYERS);
        }
        return new Step(
                phase,
                data.plan().players(),
                data.holdMs(),
                result.verdict(),
                Diagnosis.reasons(result),
                List.copyOf(data.violations().keySet()),
                passed ? null : Diagnosis.of(result, each, around),
                new Step.Readings(
                        Figures.orNull(delay[0]),
                        Figures.orNull(delay[1]),
                        Figures.orNull(usage.cores()),
                        Figures.orNull(usage.coresAllowed()),
                        Figures.orNull(usage.residentBytes()),
                        Figures.orNull(received),
                        Figures.orNull(data.timeline().meanOverHold(Counter.BYTES_SENT)),
                        Figures.orNull((double) data.generator().cpuMs() / data.holdMs()),
                        Figures.orNull(outcome.steal()),
                        data.inputDelay(),
                        Figures.orNull(usage.busiestThread()),
                        Figures.orNull(outcome.egressBytes()),
                        result.joined()));
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - began);
    }
}
