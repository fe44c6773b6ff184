package dev.tickwire.bots.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.internal.transport.SimulatedTransport;
import dev.tickwire.bots.rules.Finding.Kind;
import dev.tickwire.bots.rules.SmallGame.Fault;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.net.HttpClient;
import dev.tickwire.protocol.Endpoint;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** The checks in simulated time. What needs a kernel's sockets is in {@link GameRulesProofTest}. */
class GameCheckerTest {
    @TempDir
    Path folder;

    private final SimulatedTransport transport = new SimulatedTransport();
    private final List<String> lines = new ArrayList<>();
    private final List<String> dialled = new ArrayList<>();
    private SmallGame game;
    private boolean restartable = true;
    private boolean ticking = true;
    private BiConsumer<String, Runnable> onMessage = (message, read) -> read.run();
    private double range;
    private String lastNote = "";

    @ParameterizedTest
    @CsvSource({
        "EXITS_ON_EMPTY, ws",
        "EXITS_ON_NULL_KEY, ws",
        "EXITS_A_TICK_AFTER_NULL_SEQ, udp",
        "FREEZES_ON_LIST_AS_TEXT, ws",
        "EXITS_ON_HUGE, udp",
        "STALLS_IN_A_FLOOD, ws",
        "TAKES_INFINITY, ws",
        "KEEPS_LEAVERS, udp",
        "KEEPS_SILENT, udp",
        "KEEPS_UNJOINED, ws",
        "CHECKS_NO_SECRET, ws",
        "CHECKS_ONE_SECRET, udp",
        "MOVES_ON_EACH_INPUT, ws",
        "TRUSTS_THE_ID, udp"
    })
    void aFaultIsFoundAndNamed(Fault fault, String scheme) throws IOException {
        Finding found = check(fault, scheme, SmallGame.FILE, fault.check);

        assertThat(found.kind()).as(found.actual()).isEqualTo(fault.kind);
        assertThat(found.actual()).contains(fault.text);
        assertThat(found + " " + lines).doesNotContain("the-right-passw", "key-of-play");
    }

    @ParameterizedTest
    @EnumSource(
            mode = Mode.EXCLUDE,
            names = {"HUGE_MESSAGE", "FLOOD"})
    void aHealthyGamePassesThoughTheBotsStall(GameCheck check) throws IOException {
        transport.every(Duration.ofMillis(3700), () -> transport.stall(Duration.ofMillis(1500)));

        // A simulated stream cannot stop reading.
        String scheme = check == GameCheck.FALLS_SILENT ? "udp" : "ws";

        assertThat(check(Fault.NONE, scheme, SmallGame.FILE, check)).isEqualTo(Finding.PASSED);
    }

    @Test
    void aSpeedIsNotJudgedFromWalksInWhichTheBotsStalled() throws IOException {
        transport.every(Duration.ofMillis(1300), () -> {
            if (lastNote.startsWith("inputs at the usual")) {
                transport.stall(Duration.ofMillis(1100));
            }
        });

        assertThat(check(Fault.NONE, "ws", SmallGame.FILE, GameCheck.SPEEDS))
                .isEqualTo(new Finding(Kind.SKIPPED, "", "this machine was too busy to measure a speed", ""));
    }

    @Test
    void aLeaverThatVanishesOnlyWhileTheBotsStallIsNoPass() {
        transport.every(Duration.ofMillis(1000), () -> {
            if (lastNote.equals("the third bot left")) {
                transport.stall(Duration.ofMillis(950));
            }
        });

        assertThatThrownBy(() -> check(
                        Fault.KEEPS_LEAVERS,
                        "ws",
                        SmallGame.FILE.replace("linger: 1s", "linger: 3s"),
                        GameCheck.LEAVES))
                .isInstanceOf(NoVerdictException.class)
                .hasMessageContaining("too busy");
    }

    @Test
    void aLeaverThatVanishesInAStallAfterItsTimeIsNoPass() {
        AtomicInteger ticksSinceItLeft = new AtomicInteger();
        transport.every(SmallGame.TICK, () -> {
            if (!lastNote.equals("the third bot left")) {
                ticksSinceItLeft.set(0);
            } else if (ticksSinceItLeft.incrementAndGet() == 36) {
                // Just after the time allowed, and until the game drops the leaver for its silence.
                transport.stall(Duration.ofMillis(8500));
            }
        });

        assertThatThrownBy(() -> check(Fault.KEEPS_LEAVERS, "ws", SmallGame.FILE, GameCheck.LEAVES))
                .isInstanceOf(NoVerdictException.class)
                .hasMessageContaining("too busy");
    }

    @Test
    void aLeaverThatDriftsOutOfRangeIsNoPass() throws IOException {
        range = 12;
        String file = SmallGame.FILE.replace("linger: 1s", "linger: 8s").replace("ack: seq}", "ack: seq, range: 12}");

        assertThat(check(Fault.KEEPS_LEAVERS, "ws", file, GameCheck.LEAVES).actual())
                .isEqualTo("after it left, the third bot went out of the honest bots' range");
    }

    @Test
    void anInputThatAStarvedServerReadsLateIsNotHiddenByTheNext() throws IOException {
        // The server stands still from the wrong input on, and then sends an update before it reads.
        List<Runnable> unread = new ArrayList<>();
        onMessage = (message, read) -> {
            if (ticking && message.contains("\"seq\":null")) {
                ticking = false;
                transport.after(Duration.ofMillis(300), () -> game.tick());
                transport.after(Duration.ofMillis(340), () -> {
                    ticking = true;
                    unread.forEach(Runnable::run);
                    unread.clear();
                });
            }
            if (ticking) {
                read.run();
            } else {
                unread.add(read);
            }
        };
        Fault fault = Fault.EXITS_A_TICK_AFTER_NULL_SEQ;

        assertThat(check(fault, "udp", SmallGame.FILE, fault.check).actual()).contains(fault.text);
    }

    @Test
    void aServerThatStaysDownIsReportedFromTheFirstRound() throws IOException {
        restartable = false;

        assertThat(check(Fault.EXITS_ON_CUT, "ws", SmallGame.FILE, GameCheck.MALFORMED_FRAMES)
                        .actual())
                .contains(Fault.EXITS_ON_CUT.text);
    }

    @Test
    void aFileThatAnswersNoPingGetsNoVerdict() {
        String file = SmallGame.FILE.replace("{t: pong}", "{t: png}");

        assertThatThrownBy(() -> check(Fault.KEEPS_UNJOINED, "ws", file, GameCheck.NEVER_JOINS))
                .isInstanceOf(NoVerdictException.class)
                .hasMessageContaining("honest play fails by itself");
    }

    @Test
    void aRuleWithoutAHandleIsSkippedWithTheReason() throws IOException {
        Finding found = check(Fault.TRUSTS_THE_ID, "ws", SmallGame.FILE.replace("id: $me, ", ""), GameCheck.FORGES_ID);

        assertThat(found).isEqualTo(new Finding(Kind.SKIPPED, "", "no input has $me", ""));
    }

    @Test
    void aSecretInAHostIsNeverSpoilt() throws IOException {
        transport.serve(request -> new HttpClient.Response(
                200, EmptyHttpHeaders.INSTANCE, "{\"host\": \"shard7.test\"}".getBytes(StandardCharsets.UTF_8)));
        String file = SmallGame.FILE + "login: [{get: /where, save: {host: host}}]\nconnect: {url: 'ws://$host'}\n";

        assertThat(check(Fault.NONE, "ws", file, GameCheck.SPOILS_SECRETS)).isEqualTo(Finding.PASSED);
        assertThat(dialled).containsOnly("shard7.test");
    }

    private Finding check(Fault fault, String scheme, String file, GameCheck check) throws IOException {
        game = new SmallGame(fault);
        game.range = range;
        transport.every(SmallGame.TICK, () -> {
            if (ticking) {
                game.tick();
            }
        });
        transport.listen(wire -> {
            boolean udp = wire.address.url().udp();
            dialled.add(wire.address.url().host());
            SmallGame.Client client = game.new Client(wire::send, udp ? () -> {} : wire::hangUp);
            return new SimulatedTransport.Peer() {
                @Override
                public void received(String message) {
                    onMessage.accept(message, () -> client.received(message));
                }

                @Override
                public void closed() {
                    if (!udp) {
                        client.closed(false);
                    }
                }
            };
        });
        CheckedServer server = new CheckedServer() {
            @Override
            public Endpoint url() {
                return Endpoint.parse(scheme + "://game.test");
            }

            @Override
            public String ending() {
                return game.ending();
            }

            @Override
            public boolean restart() {
                game = restartable ? new SmallGame(fault) : game;
                return restartable;
            }
        };
        LoadPlan plan = LoadPlan.builder()
                .dialect(Files.writeString(folder.resolve("game.yaml"), file))
                .accounts(SmallGame.ACCOUNTS)
                .build();
        try (GameChecker checker = new GameChecker(plan, server, Duration.ZERO, transport)) {
            return checker.check(check, new Transcript() {
                @Override
                public void message(String who, boolean sent, String text) {
                    lines.add(text);
                }

                @Override
                public void note(String who, String text) {
                    lastNote = text;
                    lines.add(text);
                }
            });
        }
    }
}
