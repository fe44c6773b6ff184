package dev.tickwire.cli.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tickwire.cli.LoadRun;
import dev.tickwire.cli.common.OwnJvm;
import dev.tickwire.protocol.Wire;
import dev.tickwire.server.TickwireServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DialectRunsTest {
    private static final Path TOY = Path.of(System.getProperty("tickwire.root"), "examples/toy-dialect");

    @TempDir
    Path scratch;

    @Test
    void craftyIsTimedByOtherBotsAndByEchoes() throws IOException {
        try (CraftyStandInServer server = new CraftyStandInServer(message -> false)) {
            LoadRun run = load("build", server.url(), "--dialect=crafty");

            assertMeasured(run);
            assertThat(run.result().get("absent").fieldNames()).toIterable().contains("ping", "chat", "smoothness");
            assertThat(run.result().get("measures").has("ping")).isFalse();
            assertThat(server.worldNames()).containsExactlyInAnyOrder("tickwire builders-1", "tickwire builders-2");
        }
    }

    @Test
    void aServerThatWithholdsEditsFromOnePlayerFails() throws IOException {
        // Each edit goes to three players in turn, so this starves the same one of a room.
        AtomicInteger copies = new AtomicInteger();
        try (CraftyStandInServer server =
                new CraftyStandInServer(message -> message.has("edit") && copies.incrementAndGet() % 3 == 0)) {
            LoadRun run = load("build", server.url(), "--dialect=crafty");

            assertThat(run.status()).as(run.output()).isEqualTo(1);
            assertThat(run.number("/violations/BLOCK-1")).isPositive();
        }
    }

    @Test
    void aScenarioThatNeedsMoreIsRefusedWithTheReason() throws IOException {
        try (CraftyStandInServer server = new CraftyStandInServer(message -> false)) {
            LoadRun run = load("chat", server.url(), "--dialect=crafty");

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.output()).contains("needs chat, which the dialect crafty does not support");
        }
    }

    @Test
    void anotherGamesServerIsFoundBeforeTheRampAndIsNoFailure() throws IOException {
        try (TickwireServer server = TickwireServer.builder().port(0).start()) {
            LoadRun run = load("arena", server.url(Wire.WS_JSON).toString(), "--dialect=crafty");

            assertThat(run.status()).isEqualTo(3);
            assertThat(run.output()).hasLineCount(1).contains("took no player of the dialect crafty");
        }
    }

    @Test
    void aHeaderAndTheUrlsLoginReachTheServerWhoseRedirectIsShown() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        HttpServer gate = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gate.createContext("/", exchange -> {
            Stream.of("X-Team", "Authorization", "User-Agent")
                    .map(exchange.getRequestHeaders()::getFirst)
                    .forEach(heard::add);
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        gate.start();
        try {
            LoadRun run = load(
                    "arena", "ws://me:gate-word@127.0.0.1:" + gate.getAddress().getPort(), "--header=X-Team: qa");

            assertThat(run.status()).isEqualTo(3);
            assertThat(run.output()).contains("a redirect to /elsewhere");
            assertThat(heard).startsWith("qa", "Basic bWU6Z2F0ZS13b3Jk", "Mozilla/5.0 (compatible; Tickwire)");
        } finally {
            gate.stop(0);
        }
    }

    @Test
    void theToyExampleWorksAsAPlugin() throws IOException {
        String classes = scratch.resolve("classes").toString();
        String jar = scratch.resolve("toy.jar").toString();
        tool(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes,
                TOY + "/ToyDialect.java",
                TOY + "/ToyServer.java");
        tool("jar", "-cf", jar, "-C", classes, ".", "-C", TOY.toString(), "META-INF");
        Process server = new ProcessBuilder(OwnJvm.JAVA, "-cp", jar, "ToyServer", "0").start();
        try {
            assertMeasured(load("build", server.inputReader().readLine(), "--dialect=toy", "--plugin=" + jar));
        } finally {
            server.destroyForcibly();
        }
    }

    private static void assertMeasured(LoadRun run) {
        assertThat(run.foundNothingWrong()).as(run.output()).isTrue();
        assertThat(run.number("/players/joined")).isEqualTo(6);
        assertThat(run.number("/measures/blockAck/count")).isPositive();
        assertThat(run.number("/inputs/answered")).isPositive();
        assertThat(run.number("/inputs/unanswered")).isZero();
    }

    private LoadRun load(String scenario, String url, String... more) throws IOException {
        String small = "--players=6 --room-size=3 --ramp=0 --warmup=2s --duration=2s --url=" + url;
        return LoadRun.of(
                scratch,
                Stream.concat(Stream.of((scenario + " " + small).split(" ", -1)), Stream.of(more))
                        .toArray(String[]::new));
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .as(name)
                .isZero();
    }
}
