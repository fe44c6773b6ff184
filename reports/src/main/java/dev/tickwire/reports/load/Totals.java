package dev.tickwire.reports.load;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's slices, or some of them, pooled. */
public record Totals(LoadData data, List<Slice> slices) {

    static Totals of(LoadData data) {
        return new Totals(data, data.slices());
    }

    /** Returns the totals of some of these slices. */
    Totals ofSlices(Predicate<Slice> wanted) {
        return new Totals(data, slices.stream().filter(wanted).toList());
    }

    /** Returns the part of these totals that is of a group and a server; an empty name stands for all. */
    public Totals of(String group, String server) {
        return ofSlices(slice -> (group.isEmpty() || slice.group().equals(group))
                && (server.isEmpty() || slice.server().equals(server)));
    }

    Map<String, Totals> splitBy(Function<Slice, String> key) {
        Map<String, Totals> parts = new LinkedHashMap<>();
        for (Slice slice : slices) {
            parts.computeIfAbsent(
                    key.apply(slice), name -> ofSlices(each -> key.apply(each).equals(name)));
        }
        return parts;
    }

    /** Tells whether the whole run has more than one group, or server. */
    boolean runHasSeveral(Function<Slice, String> key) {
        return data.slices().stream().map(key).distinct().limit(2).count() > 1;
    }

    /** Returns these slices over time; nothing if the result has only a timeline that pools them with others. */
    List<Timeline.Interval> intervals() {
        return slices.size() == data.slices().size()
                ? data.timeline().intervals()
                : data.sliceTimelines().of(slices);
    }

    /** Returns by how much a percentile of a delay can differ between runs, since a hold may catch one more simulated stall. */
    public double stallNoiseMs(double percent) {
        return stallNoise(network -> network.stallDelayMs(percent, (double) data.holdMs(), 0));
    }

    /** Returns the same for the frozen share. */
    public double stallNoiseInFrozenShare() {
        return stallNoise(network -> network.frozenShare((double) data.holdMs()));
    }

    private double stallNoise(ToDoubleFunction<SimulatedNetwork> effect) {
        return slices.stream()
                .map(Slice::network)
                .filter(network -> network.stallMs() > 0)
                .mapToDouble(network -> effect.applyAsDouble(network) / network.stallsIn((double) data.holdMs()))
                .reduce(0, Math::max);
    }

    long planned() {
        return slices.stream().mapToLong(Slice::planned).sum();
    }

    long joined() {
        return slices.stream().mapToLong(Slice::joined).sum();
    }

    /** Returns a measure; it has no samples if it was not taken. */
    public Delay delay(Measure measure) {
        return slices.stream()
                .map(slice -> slice.measures().getOrDefault(measure, Delay.EMPTY))
                .reduce(Delay.EMPTY, Delay::plus);
    }

    /** Returns the measures that have samples, in order, without the cost of adding their histograms up. */
    Set<Measure> measures() {
        return slices.stream()
                .flatMap(slice -> slice.measures().entrySet().stream())
                .filter(measure -> measure.getValue().raw().count() > 0)
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Returns the measures that have samples. */
    Map<Measure, Delay> delays() {
        Map<Measure, Delay> delays = new TreeMap<>();
        slices.forEach(
                slice -> slice.measures().forEach((measure, delay) -> delays.merge(measure, delay, Delay::plus)));
        delays.values().removeIf(delay -> delay.raw().count() == 0);
        return delays;
    }

    /** Returns why measures are absent. One shard may lack what another has measured. */
    Map<String, String> absent() {
        Map<String, String> absent = new TreeMap<>(data.absent());
        measures().forEach(measure -> absent.remove(measure.toString()));
        if (smoothness().totalMs() > 0) {
            absent.remove(LoadData.SMOOTHNESS);
        }
        return absent;
    }

    Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>();
        slices.forEach(slice -> slice.counts().forEach((name, count) -> counts.merge(name, count, Long::sum)));
        return counts;
    }

    /** Returns how many inputs were due in the hold; 0 if it is not known how many of them were answered. */
    long inputs() {
        return data.absent().containsKey(LoadData.INPUTS)
                ? 0
                : delay(Measure.POSE_DELAY).raw().count();
    }

    long unansweredInputs() {
        return slices.stream().mapToLong(Slice::unansweredInputs).sum();
    }

    /** Returns the counters and the inputs, by the names that gates use. */
    Map<String, Long> countsByGateName() {
        Map<String, Long> named = new LinkedHashMap<>();
        if (inputs() > 0) {
            named.put("inputs.answered", inputs() - unansweredInputs());
            named.put("inputs.unanswered", unansweredInputs());
        }
        counts().forEach((name, count) -> named.put(name + ".count", count));
        return named;
    }

    /** Returns how smoothly these bots drew each other. */
    public Smoothness smoothness() {
        return slices.stream().map(Slice::smoothness).reduce(Smoothness.NONE, Smoothness::plus);
    }

    Map<String, Long> disconnects() {
        Map<String, Long> counts = new TreeMap<>();
        data.drops().forEach((code, tally) -> counts.merge(code, tally.count(), Long::sum));
        data.intendedDisconnects().forEach((code, tally) -> counts.merge(code, tally.count(), Long::sum));
        return counts;
    }

    /** Returns the rooms to show, the highest median first. */
    List<RoomDelay> worstRooms() {
        double max = longestInputDelay();
        return rooms().map(room -> new RoomDelay(
                        room.room(),
                        room.group(),
                        room.allowanceMs(),
                        room.poseDelay().cappedAt(max),
                        room.server()))
                .sorted(Comparator.comparingDouble(
                        (RoomDelay room) -> -room.poseDelay().p50()))
                .toList();
    }

    /** Returns the players to show, the highest median first. */
    List<PlayerDelay> worstPlayers() {
        double max = longestInputDelay();
        return players()
                .map(each -> new PlayerDelay(
                        each.name(),
                        each.room(),
                        each.group(),
                        each.allowanceMs(),
                        each.delay().cappedAt(max)))
                .sorted(Comparator.comparingDouble(
                        (PlayerDelay each) -> -each.delay().p50()))
                .toList();
    }

    Optional<Timeline.Window> worstWindow() {
        double max = longestInputDelay();
        return Optional.ofNullable(data.timeline().worstWindow())
                .filter(worst -> Double.isFinite(max))
                .map(worst -> new Timeline.Window(
                        worst.from(), worst.seconds(), worst.poseDelay().cappedAt(max)));
    }

    /** Pooled rooms may be of any group, so they count for each. */
    Stream<RoomDelay> rooms() {
        Set<String> groups = groups();
        return data.rooms().stream()
                .filter(room -> (room.group().isEmpty() && !groups.isEmpty()) || groups.contains(room.group()));
    }

    Stream<PlayerDelay> players() {
        Set<String> groups = groups();
        return data.players().stream().filter(player -> groups.contains(player.group()));
    }

    private Set<String> groups() {
        return slices.stream().map(Slice::group).collect(Collectors.toSet());
    }

    /** Rooms, players and timelines round up to two digits, so their figures are capped at this exact maximum. */
    private double longestInputDelay() {
        Distribution samples = delay(data.inputDelay()).raw();
        return samples.count() == 0 ? Double.POSITIVE_INFINITY : samples.percentile(100);
    }
}
