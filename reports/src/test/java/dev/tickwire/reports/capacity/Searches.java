package dev.tickwire.reports.capacity;

import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.Written;
import dev.tickwire.reports.result.RunInfo;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Capacity results with known figures. */
public final class Searches {
    private Searches() {}

    /** Returns a search with a plan for its fleet, and with a label unless that is empty. */
    public static CapacityResult planned(CapacityResult search, FleetPlan plan, String label) {
        RunInfo run = label.isEmpty() ? search.run() : search.run().labelled(Map.of("machine", label));
        return new CapacityResult(run, search.setup(), search.finding(), search.durationMs(), plan);
    }

    /** Returns a search as if it had played another game, or had been on a simulated network. */
    public static CapacityResult under(CapacityResult search, String dialect, String networks) {
        Setup was = search.setup();
        Setup setup = new Setup(
                was.scenario(),
                was.wires(),
                was.roomSize(),
                was.gates(),
                was.server(),
                was.serverCores(),
                was.generatorCores(),
                was.sameMachine(),
                was.minPlayers(),
                was.machines(),
                dialect,
                networks);
        return new CapacityResult(search.run(), setup, search.finding(), search.durationMs(), search.fleetPlan());
    }

    /** Returns a search on one core that passed 128 players and then some more, at a fixed cost for each. */
    public static CapacityResult found(
            int players, Bottleneck limit, double microsPerPlayer, int minPlayers, String... violations) {
        boolean atLeast = limit == Bottleneck.GENERATOR || limit == Bottleneck.MAX_PLAYERS;
        List<Step> steps = IntStream.of(128, players, players)
                .filter(count -> players > 0)
                .mapToObj(count -> new Step(
                        Step.Phase.CONFIRM,
                        count,
                        20_000,
                        Verdict.PASS,
                        "",
                        List.of(violations),
                        null,
                        new Step.Readings(
                                25.0,
                                52.0,
                                count * microsPerPlayer / 1e6,
                                1.0,
                                1e8,
                                count * 1e4,
                                count * 1e3,
                                0.5,
                                0.0,
                                null,
                                null,
                                count * 1.1e4,
                                null)))
                .toList();
        return new CapacityResult(
                Written.RUN,
                new Setup(
                        "arena",
                        List.of("tcp"),
                        16,
                        List.of(),
                        "the reference server",
                        "core 1",
                        "core 0",
                        true,
                        minPlayers,
                        null,
                        null,
                        ""),
                new Finding(
                        players,
                        atLeast,
                        true,
                        atLeast ? null : players + 16,
                        new Cause(limit, "It showed."),
                        steps,
                        List.of()),
                100_000,
                FleetPlan.DEFAULT);
    }
}
