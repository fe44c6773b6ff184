package dev.tickwire.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.protocol.Message;
import dev.tickwire.protocol.PlayerPose;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.scenarios.TamperingProxy.Tamper;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first player to connect gets all that is its own, and is wronged only in what it is told of the others. */
class OneWrongedPlayerTest {
    private static final long OTHER = 3;

    @Test
    void anotherPlayersPosesAreLeftOut() {
        assertBreaks("MOVE-3", Scenario.ARENA, posesOfOther(pose -> Stream.empty()));
    }

    @Test
    void anotherPlayerIsShownElsewhere() {
        assertBreaks(
                "MOVE-3",
                Scenario.ARENA,
                posesOfOther(pose -> Stream.of(new PlayerPose(
                        pose.id(),
                        pose.seq(),
                        pose.age(),
                        Vec3.ZERO,
                        pose.vel(),
                        pose.yaw(),
                        pose.pitch(),
                        pose.flags()))));
    }

    @Test
    void anotherPlayerIsNeverHeard() {
        assertBreaks("CHAT-2", Scenario.CHAT, message -> isLineOfOther(message) ? List.of() : List.of(message));
    }

    @Test
    void aLineReturnsToItsSenderAndReachesNobodyElse() {
        AtomicLong own = new AtomicLong();
        assertBreaks("CHAT-2", Scenario.CHAT, message -> {
            if (message instanceof ServerMessage.Welcome welcome) {
                own.set(welcome.playerId());
            }
            return message instanceof ServerMessage.Chat line && line.playerId() != own.get()
                    ? List.of()
                    : List.of(message);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 6})
    void oneLineIsLost(int lost) {
        AtomicInteger lines = new AtomicInteger();
        assertBreaks(
                "CHAT-2",
                Scenario.CHAT,
                message -> isLineOfOther(message) && lines.incrementAndGet() == lost ? List.of() : List.of(message));
    }

    @Test
    void anotherPlayersObjectStandsStill() {
        assertBreaks(
                "OBJ-3",
                Scenario.RELAY,
                message -> List.of(
                        message instanceof ServerMessage.Snapshot all
                                ? new ServerMessage.Snapshot(
                                        all.tick(),
                                        all.serverTime(),
                                        all.players(),
                                        all.objects().stream()
                                                .filter(object -> object.id() != 4)
                                                .toList())
                                : message));
    }

    private static boolean isLineOfOther(Message message) {
        return message instanceof ServerMessage.Chat line && line.playerId() == OTHER;
    }

    private static Tamper posesOfOther(Function<PlayerPose, Stream<PlayerPose>> change) {
        return message -> List.of(
                message instanceof ServerMessage.Snapshot all
                        ? new ServerMessage.Snapshot(
                                all.tick(),
                                all.serverTime(),
                                all.players().stream()
                                        .flatMap(pose -> pose.id() == OTHER ? change.apply(pose) : Stream.of(pose))
                                        .toList(),
                                all.objects())
                        : message);
    }

    private static void assertBreaks(String rule, Scenario scenario, Tamper ofFirst) {
        SimulatedLoad load = new SimulatedLoad(scenario, Wire.TCP);
        load.plan.players(8);
        AtomicBoolean first = new AtomicBoolean(true);
        load.tampers = () -> first.getAndSet(false) ? ofFirst : List::of;

        LoadResult result = load.play();

        assertThat(result.data().violations()).as(result.summary()).containsOnlyKeys(rule);
        assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    }
}
