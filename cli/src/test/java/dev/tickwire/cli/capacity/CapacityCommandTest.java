package dev.tickwire.cli.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import com.sun.net.httpserver.HttpServer;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.cli.Main;
import dev.tickwire.protocol.Wire;
import dev.tickwire.server.TickwireServer;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityCommandTest {
    private final StringWriter printed = new StringWriter();

    @ParameterizedTest
    @CsvSource({
        "--cpus 1, --image",
        "--image a --url tcp://127.0.0.1:1, Give one of them",
        "--image a --cpus 0, --cpus 0.5",
        "--image a --cpus NaN, --cpus 0.5",
        "--metrics http://127.0.0.1:1, goes with --url",
        "--url tcp://127.0.0.1:1 --url tcp://127.0.0.1:2 --metrics http://127.0.0.1:1, for each --url",
        "--pid 1, goes with --url",
        "--pid 999999999 --url tcp://127.0.0.1:1, no process 999999999",
        "--pid 1 -- game {port}, Give one of them",
        "--image a -- game {port}, Give one of them",
        "arena --, nothing follows --",
        "-- game --max-players 1, Put {port}",
        "--dialect crafty -- game {port}, --url ws://127.0.0.1",
        "--url tcp://127.0.0.1:1 tcp://127.0.0.1:2 -- game, Give one --url",
        "--kubernetes --workers 2 --image a --pid 1, on this machine",
        "--workers 2, Add --kubernetes",
        "--headroom 30, no percentage",
        "--min-players 9 --max-players 8, --min-players 9",
        "--max-players 1, --max-players 1",
        "--duration 10s --confirm 5s, at least 10s",
        "--time-limit 10s, no time for a search",
        "--gate lag.p99<=1s, unknown measure"
    })
    void wrongUsageIsOneLineBeforeAnythingStarts(String options, String fix) {
        assertThat(capacity(options)).isEqualTo(2);
        assertThat(printed.toString()).hasLineCount(1).contains(fix);
    }

    @Test
    void limitsTooLowForTheRequiredPlayersAreFoundBeforeTheSearch() {
        try (TickwireServer untrusting = TickwireServer.builder().port(0).start()) {
            assertThat(capacity("--min-players 100 --url " + untrusting.url(Wire.TCP)))
                    .isEqualTo(3);
        }
        assertThat(printed.toString()).hasLineCount(1).contains("maxConnectionsPerAddress = 24", "--trust");
    }

    @Test
    void aPortThatIsTakenIsNotMeasuredInPlaceOfTheCommand() {
        try (TickwireServer other = TickwireServer.builder().port(0).start()) {
            assertThat(capacity("--url " + other.url(Wire.TCP) + " -- game")).isEqualTo(2);
        }
        assertThat(printed.toString()).contains("already");
    }

    @Test
    void aCommandsServerIsLookedForAtEveryAddressOfItsName() throws IOException {
        try (var onlyIpv6 = new ServerSocket()) {
            assumeThatCode(() -> onlyIpv6.bind(new InetSocketAddress(NetUtil.LOCALHOST6, 0)))
                    .doesNotThrowAnyException();
            assertThat(capacity("--url tcp://localhost:" + onlyIpv6.getLocalPort() + " -- game"))
                    .isEqualTo(2);
        }
        assertThat(printed.toString()).contains("already");
    }

    @Test
    void metricsWithoutCoresAreNotCalledMissing() throws IOException {
        HttpServer metrics = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        metrics.createContext("/metrics", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("process_cpu_seconds_total 1".getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        metrics.start();
        try {
            LoadPlan plan = LoadPlan.builder()
                    .urls("tcp://127.0.0.1:1")
                    .metrics("http://127.0.0.1:" + metrics.getAddress().getPort())
                    .build();

            assertThat(RemoteServer.of(plan).whereabouts().serverCores()).contains("its metrics do not give");
        } finally {
            metrics.stop(0);
        }
    }

    private int capacity(String options) {
        PrintWriter writer = new PrintWriter(printed, true);
        return Main.commandLine().setOut(writer).setErr(writer).execute(("capacity " + options).split(" "));
    }
}
