package dev.tickwire.bots.run;

import static dev.tickwire.bots.run.SimulatedGame.Ack;
import static dev.tickwire.bots.run.SimulatedGame.Death;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tickwire.bots.Network;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For each kind of game, the healthy one passes with default gates, and each fault fails with a message that names the players. */
class WorldVerdictsTest {
    private static final String VICTIM = "players3";
    private static final String VIEWER = "players5";

    private record Fault(String rule, String says, Consumer<SimulatedGame> cause) {}

    private static final Map<String, Consumer<SimulatedGame>> GAMES = games();
    private static final Map<String, Fault> FAULTS = faults();

    @TempDir
    Path folder;

    private static Map<String, Consumer<SimulatedGame>> games() {
        Consumer<SimulatedGame> positions = game -> game.sendsPositions = true;
        Consumer<SimulatedGame> noAck = game -> game.ack = Ack.NONE;
        Consumer<SimulatedGame> noSelf = game -> game.showsSelf = false;
        Consumer<SimulatedGame> changes = game -> game.changesOnly = true;
        Consumer<SimulatedGame> walls = game -> game.walls = true;
        Consumer<SimulatedGame> placed = game -> game.placesPlayers = true;
        Map<String, Consumer<SimulatedGame>> games = new LinkedHashMap<>();
        games.put("keys", game -> {});
        games.put("own acks", game -> game.ack = Ack.OWN);
        games.put("positions", positions.andThen(noAck));
        games.put("turns with inertia", noAck.andThen(game -> game.inertia = true));
        games.put("a relay", positions.andThen(noAck).andThen(noSelf).andThen(changes));
        games.put("keys, never shown itself", noSelf);
        games.put("walls", walls);
        games.put("walls, changes only and turns", walls.andThen(changes).andThen(noAck));
        games.put("walls and positions", walls.andThen(positions).andThen(noAck));
        games.put("walls in a relay", walls.andThen(positions).andThen(noSelf));
        games.put("deaths that vanish", game -> game.death = Death.VANISHES);
        games.put("deaths that lie still, and turns", noAck.andThen(game -> game.death = Death.LIES_STILL));
        games.put(
                "deaths and positions",
                positions.andThen(noAck).andThen(changes).andThen(game -> game.death = Death.VANISHES));
        games.put("rounding", positions.andThen(noAck).andThen(game -> game.rounding = Math::round));
        games.put(
                "rounding down in a relay",
                positions.andThen(noAck).andThen(noSelf).andThen(changes).andThen(game -> game.rounding = Math::floor));
        games.put("a range", game -> game.range = 40);
        games.put("a range and changes only", changes.andThen(game -> game.range = 40));
        games.put("placed by the server", placed);
        games.put(
                "moved to another room",
                placed.andThen(game -> game.run.at(ofSeconds(5), () -> {
                    game.swapRooms(game.players().get(1), game.players().get(7));
                    game.swapRooms(game.players().get(2), game.players().get(10));
                })));
        games.put("an ack of one byte", game -> game.ackModulus = 256);
        games.put("placed among strangers", placed.andThen(game -> game.strangers = 3));
        games.put("a placed relay", placed.andThen(positions).andThen(noSelf).andThen(changes));
        games.put(
                "UDP with 10% loss",
                placed.andThen(game -> {
                    game.ack = Ack.OWN;
                    game.udpLoss = 0.1;
                    game.tickRate = 60;
                }));
        games.put("UDP on a phone", game -> {
            game.udpLoss = 0;
            game.run.group = game.run.group.network(Network.MOBILE);
        });
        games.put("UDP on a poor network", game -> {
            game.udpLoss = 0;
            game.run.group = game.run.group.network(Network.POOR);
        });
        games.put("a poor network", game -> game.run.group = game.run.group.network(Network.POOR));
        games.put("two ticks a second", game -> game.tickRate = 2);
        return games;
    }

    private static Map<String, Fault> faults() {
        Map<String, Fault> faults = new LinkedHashMap<>();
        faults.put(
                "nobody moves",
                new Fault(
                        "players-move|true-positions",
                        "players\\d+ .*(stay at|frozen)",
                        game -> game.frozen = player -> game.after(4)));
        faults.put(
                "one cannot move",
                new Fault(
                        "players-move|true-positions",
                        VICTIM + " .*(stay at|frozen)",
                        game -> game.frozen = player -> player.is(VICTIM)));
        faults.put("one sees one frozen", wrongPlace((game, player) -> player.path.get(0)));
        faults.put("one sees one 3 s late", wrongPlace((game, player) -> player.ticksAgo(3 * game.tickRate)));
        faults.put("one sees one elsewhere", wrongPlace((game, player) -> new double[] {player.x + 60, player.y - 45}));
        faults.put(
                "one does not see one",
                new Fault(
                        "nobody-left-out",
                        VIEWER + " was not shown " + VICTIM + " .id .* It was shown ",
                        game -> game.showing = (viewer, player) ->
                                viewer.is(VIEWER) && player.is(VICTIM) ? null : player.ticksAgo(0)));
        faults.put(
                "nobody sees one",
                new Fault(
                        "nobody-left-out",
                        "players\\d+ was not shown " + VICTIM,
                        game -> game.showing = (viewer, player) ->
                                player.is(VICTIM) && !viewer.is(VICTIM) ? null : player.ticksAgo(0)));
        faults.put(
                "leavers stay",
                new Fault(
                        "leavers-vanish",
                        "players\\d+ still saw players\\d+ at \\(",
                        game -> game.keepsLeaver = (viewer, leaver) -> game.after(0)));
        return faults;
    }

    private static Fault wrongPlace(BiFunction<SimulatedGame, SimulatedGame.Avatar, double[]> place) {
        return new Fault(
                "true-positions|players-move",
                "(?=.*" + VICTIM + ").*" + VIEWER + " saw.* at \\(",
                game -> game.showing = (viewer, player) ->
                        viewer.is(VIEWER) && player.is(VICTIM) ? place.apply(game, player) : player.ticksAgo(0));
    }

    @TestFactory
    Stream<DynamicTest> aHealthyGamePasses() {
        return GAMES.keySet().stream().map(name -> DynamicTest.dynamicTest(name, () -> assertPasses(name, 1)));
    }

    @Test
    void aPlayerWhoIsBrieflyOutOfRangeIsNotFrozen() {
        // With this seed, one leaves the range and is back before the next check.
        assertPasses("a range and changes only", 13);
    }

    @Tag("proof")
    @TestFactory
    Stream<DynamicTest> aHealthyGamePassesTwentyTimesOfTwenty() {
        return GAMES.keySet().stream()
                .map(name -> DynamicTest.dynamicTest(
                        name, () -> IntStream.rangeClosed(1, 20).forEach(seed -> assertPasses(name, seed))));
    }

    /** Each fault in a game of its own kind; the proof has every pair. */
    @TestFactory
    Stream<DynamicTest> eachFaultFails() {
        List<String> games = List.of(
                "keys",
                "walls in a relay",
                "a relay",
                "own acks",
                "rounding",
                "placed among strangers",
                "a placed relay",
                "UDP with 10% loss");
        List<String> faults = List.copyOf(FAULTS.keySet());
        return IntStream.range(0, faults.size()).mapToObj(index -> fails(games.get(index), faults.get(index)));
    }

    @Tag("proof")
    @TestFactory
    Stream<DynamicTest> eachFaultFailsInEveryGame() {
        return GAMES.keySet().stream().flatMap(game -> FAULTS.keySet().stream().map(fault -> fails(game, fault)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keys",
                "own acks",
                "positions",
                "a relay",
                "rounding",
                "rounding down in a relay",
                "walls and positions",
                "turns with inertia"
            })
    void aKnownDelayReadsTrue(String name) {
        SimulatedGame slow = game(name, 1);
        slow.inputDelay = player -> slow.after(0) ? ofMillis(100) : Duration.ZERO;

        LoadResult with = slow.play(folder);

        assertThat(median(with) - median(game(name, 1).play(folder))).isCloseTo(100, within(15.0));
        assertThat(with.verdict()).as(with.summary()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void oneSlowPlayerAmongManyFails() {
        SimulatedGame game = game("keys", 1);
        game.run.plan.gates("poseDelay.p99<=5s");
        game.inputDelay = player -> player.is(VICTIM) ? ofMillis(400) : Duration.ZERO;

        assertThat(game.play(folder).reasons())
                .singleElement()
                .asString()
                .contains("poseDelay.worstPlayer.p50", VICTIM);
    }

    @ParameterizedTest
    @ValueSource(strings = {"keys", "a relay", "turns with inertia"})
    void aServerThatPausesFreezesItsPlayers(String name) {
        SimulatedGame game = game(name, 1);
        game.paused = () -> game.after(6) && !game.after(6.9);

        LoadResult result = game.play(folder);

        // Of the 0.9 s and a tick, a client hides 0.3 s.
        assertThat(result.totals()
                        .smoothness()
                        .share(result.totals().smoothness().frozenMs()))
                .isCloseTo(0.063, within(0.005));
        assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"keys", "a relay", "turns with inertia", "placed among strangers"})
    void aGeneratorThatStallsBlamesNobody(String name) {
        SimulatedGame game = game(name, 1);
        game.run.at(ofSeconds(5), () -> game.run.transport.stall(ofSeconds(4)));

        LoadResult result = game.play(folder);

        assertThat(result.verdict()).as(result.summary()).isEqualTo(Verdict.INVALID);
    }

    @Test
    void acksThatCountAnewGiveNoVerdict() {
        SimulatedGame game = game("keys", 1);
        game.run.at(ofSeconds(5), () -> game.players().forEach(player -> player.ackedFrom = player.seq));

        LoadResult result = game.play(folder);

        assertThat(result.verdict()).as(result.summary()).isEqualTo(Verdict.INVALID);
        assertThat(result.summary()).contains("acks began again");
    }

    @Test
    void aBotThatStaysDeadIsMentioned() {
        SimulatedGame game = game("keys", 1);
        game.showing = (viewer, player) -> player.is(VICTIM) && game.after(1) ? null : player.ticksAgo(0);

        assertThat(game.play(folder).summary()).contains("missing from their own view");
    }

    @Test
    void theMessageAfterWhichUpdatesStoppedIsNamed() {
        SimulatedGame game = game("keys", 1);
        game.run.at(ofSeconds(3), () -> game.players().forEach(player -> game.send(player, Map.of("t", "news"))));
        game.run.at(
                ofSeconds(5),
                () -> game.players().stream()
                        .filter(player -> player.is(VICTIM))
                        .toList()
                        .forEach(player -> {
                            game.send(player, Map.of("t", "dead"));
                            player.room.remove(player);
                        }));

        assertThat(game.play(folder).summary())
                .containsOnlyOnce("updates stopped after")
                .contains("updates stopped after {t: \"dead\"}");
    }

    @Test
    void aRoomThatStandsAtTheWallsIsNotFrozen() {
        assertPasses("walls, changes only and turns", 2);
    }

    @TestFactory
    Stream<DynamicTest> aLeaverThatStaysIsFoundAmongDeaths() {
        return Stream.of(fails("deaths that vanish", "leavers stay"), fails("deaths and positions", "leavers stay"));
    }

    @Test
    void jumpsAreCounted() {
        assertThat(game("deaths that vanish", 1)
                        .play(folder)
                        .data()
                        .slices()
                        .get(0)
                        .counts()
                        .get("jumps"))
                .isBetween(6L, 25L);
    }

    private void assertPasses(String name, int seed) {
        LoadResult result = game(name, seed).play(folder);

        assertThat(result.verdict()).as("seed %d: %s", seed, result.summary()).isEqualTo(Verdict.PASS);
        assertThat(result.measure(result.data().inputDelay()).raw().count())
                .as(result.summary())
                .isGreaterThan(50);
        assertThat(result.totals().smoothness().totalMs()).isGreaterThan(10_000);
    }

    private DynamicTest fails(String name, String faultName) {
        return DynamicTest.dynamicTest(name + ": " + faultName, () -> {
            Fault fault = FAULTS.get(faultName);
            SimulatedGame game = game(name, 1);
            fault.cause.accept(game);
            // So that those whom the fault concerns are in range of each other.
            game.walls |= Double.isFinite(game.range);

            LoadResult result = game.play(folder);

            assertThat(result.data().violations()).as(result.summary()).anySatisfy((rule, tally) -> {
                assertThat(rule).matches(fault.rule);
                assertThat(tally.examples())
                        .anySatisfy(example -> assertThat(example.text()).containsPattern(fault.says));
            });
            assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
        });
    }

    private static SimulatedGame game(String name, int seed) {
        SimulatedGame game = new SimulatedGame(seed);
        GAMES.get(name).accept(game);
        return game;
    }

    private static double median(LoadResult result) {
        return result.measure(result.data().inputDelay()).raw().percentile(50);
    }
}
