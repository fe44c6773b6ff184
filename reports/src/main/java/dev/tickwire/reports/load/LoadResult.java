package dev.tickwire.reports.load;

import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.Result;
import dev.tickwire.reports.result.ResultFiles;
import dev.tickwire.reports.result.ResultFolder;
import dev.tickwire.reports.result.RunInfo;
import dev.tickwire.reports.result.StoredResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A load run, judged. */
public final class LoadResult implements Result {
    private static final int MOST_MISSED_PERCENT = 1;

    private final LoadData data;
    private final List<GateResult> gates;
    private final boolean unfinished;

    private LoadResult(LoadData data, List<GateResult> gates, boolean unfinished) {
        this.data = data;
        this.gates = gates;
        this.unfinished = unfinished;
    }

    /** Judges what a run measured. */
    public static LoadResult of(LoadData data) {
        return new LoadResult(data, Judge.gates(data), false);
    }

    /** Returns what stands in the folder of a run that is going, with the gates that can be judged by now. */
    static LoadResult unfinished(LoadData data, List<GateResult> gates) {
        return new LoadResult(data.amended(data.run(), List.of(ResultFolder.RUNNING), List.of()), gates, true);
    }

    boolean isUnfinished() {
        return unfinished;
    }

    /**
     * Reads a {@code result.json}, or the one in a folder.
     *
     * @throws BadInputException if it is missing, damaged, too large, or not a load run's
     */
    public static LoadResult read(Path fileOrFolder) {
        return of(LoadJson.read(StoredResult.read(fileOrFolder)));
    }

    /**
     * Joins the results of a run's shards, and judges the whole. A missing, repeated, late or foreign shard makes it
     * invalid.
     *
     * @param results files, or folders that hold them
     * @throws BadInputException if none can be read, or one is damaged
     */
    public static LoadResult merge(List<Path> results) {
        return of(ShardMerge.read(results));
    }

    /**
     * Returns this merged result as that of the command which launched its shards.
     *
     * @param faults what the launcher saw go wrong, a line each; any makes the run invalid
     */
    public LoadResult launchedBy(RunInfo launcher, List<String> faults) {
        return of(data.amended(data.run().launchedBy(launcher), faults, data.failedAssertions()));
    }

    /** Returns this result with further labels. */
    public LoadResult labelled(Map<String, String> labels) {
        return of(data.amended(data.run().labelled(labels), List.of(), data.failedAssertions()));
    }

    /** Returns this result with the Gatling assertions that did not hold, each of which fails it as a gate would. */
    public LoadResult withFailedAssertions(List<String> assertions) {
        return of(data.amended(data.run(), List.of(), List.copyOf(assertions)));
    }

    /** Returns what was measured. */
    public LoadData data() {
        return data;
    }

    /** Returns the default gates that applied, then the explicit ones. */
    public List<GateResult> gates() {
        return gates;
    }

    /** Returns how this run fares by a gate that it need not have had. */
    public GateResult judge(Gate gate) {
        return Judge.gate(data, gate);
    }

    /** Returns a measure over all groups and servers; it has no samples if it was not taken. */
    public Delay measure(Measure measure) {
        return totals().delay(measure);
    }

    /** Returns the measures that have samples, in order. */
    public Set<Measure> measures() {
        return totals().measures();
    }

    /** Returns {@code inputs.answered} and {@code inputs.unanswered} if known, and each counter as {@code NAME.count}. */
    public Map<String, Long> counts() {
        return totals().countsByGateName();
    }

    /** Returns how many players joined. */
    public long joined() {
        return totals().joined();
    }

    /** Returns what the server used during the hold; all of it is unknown without its metrics. */
    public ServerUsage serverUsage() {
        return Objects.requireNonNullElse(data.server(), ServerMetrics.NONE).overHoldOf(data);
    }

    /** Returns the server's CPU time per player and second, in microseconds; NaN without metrics, or if it had other players. */
    public double serverMicrosPerPlayer() {
        boolean hadThemAll = data.shard() == null
                && data.plan().urls().size()
                        <= Objects.requireNonNullElse(data.server(), ServerMetrics.NONE)
                                .each()
                                .size();
        return hadThemAll ? 1e6 * serverUsage().cores() / data.timeline().meanOverHold(Counter.PLAYERS) : Double.NaN;
    }

    /** A violation always fails. Short of that, the figures of a run whose generator was at fault blame nobody. */
    @Override
    public Verdict verdict() {
        if (!data.violations().isEmpty() && !unfinished) {
            return Verdict.FAIL;
        }
        if (!faults().isEmpty()) {
            return Verdict.INVALID;
        }
        if (!missed(Verdict.FAIL).isEmpty() || !data.failedAssertions().isEmpty()) {
            return Verdict.FAIL;
        }
        return missed(Verdict.INVALID).isEmpty() ? Verdict.PASS : Verdict.INVALID;
    }

    /** Returns why the run did not pass, a line each, the deciding reasons first. */
    public List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        data.violations()
                .forEach((rule, tally) -> reasons.add(rule + " was broken " + Figures.count(tally.count(), "time")
                        + tally.examples().stream()
                                .findFirst()
                                .map(first -> ", first: " + first.text())
                                .orElse(".")));
        reasons.addAll(faults());
        if (faults().isEmpty()) {
            missed(Verdict.FAIL).stream()
                    .filter(result -> result.gate().statistic != Statistic.Total.VIOLATIONS)
                    .forEach(result -> reasons.add("Missed " + result));
            data.failedAssertions().forEach(assertion -> reasons.add("Missed Gatling's assertion: " + assertion));
            missed(Verdict.INVALID)
                    .forEach(result -> reasons.add("The generator's own lateness made it miss " + result
                            + ". Give the generator more CPU, or fewer players."));
        }
        return reasons.stream().map(Text::line).toList();
    }

    @Override
    public String summary() {
        return LoadSummary.of(this);
    }

    @Override
    public Path writeTo(Path folder) {
        return ResultFiles.write(folder, LoadJson.write(this), LoadSummary.junit(this), LoadPage.of(this), summary());
    }

    /** Returns all groups and servers, pooled. */
    public Totals totals() {
        return Totals.of(data);
    }

    /** Returns the faults of the generator or the harness, whatever the gates say. */
    List<String> faults() {
        List<String> faults = new ArrayList<>(data.invalidReasons());
        GeneratorHealth generator = data.generator();
        if (offeredTooLittle()) {
            faults.add(
                    "The generator offered only "
                            + Figures.percent(1 - (double) generator.missedByOwnFault() / generator.plannedInputs())
                            + " of the planned load, through its own fault. Give it more CPU, or spread the players over shards.");
        }
        return faults;
    }

    /** A gate that an invalid run missed is an error, not a failure: it says nothing about the server. */
    Verdict shownVerdict(GateResult gate) {
        return gate.verdict() == Verdict.FAIL && verdict() == Verdict.INVALID ? Verdict.INVALID : gate.verdict();
    }

    private boolean offeredTooLittle() {
        return data.generator().missedByOwnFault() * 100 > data.generator().plannedInputs() * MOST_MISSED_PERCENT;
    }

    private List<GateResult> missed(Verdict how) {
        return gates.stream().filter(result -> result.verdict() == how).toList();
    }
}
