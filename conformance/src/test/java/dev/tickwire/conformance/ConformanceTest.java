package dev.tickwire.conformance;

import static dev.tickwire.protocol.Wire.TCP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import com.sun.net.httpserver.HttpServer;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.protocol.support.Rules;
import dev.tickwire.server.TickwireServer;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;

/** The JUnit bridge, as a project with a server of its own would use it. */
class ConformanceTest {
    private static TickwireServer server;

    @BeforeAll
    static void start() {
        server = TickwireServer.builder().port(0).secret("sesame").start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @TestFactory
    Stream<DynamicTest> theReferenceServerConformsOnEveryWire() {
        return suite().only("hello", "mixed").require("relay", "world").strict().tests();
    }

    @Test
    void aSkippedCaseIsAbortedAndARunOfOnlySuchFails() {
        List<DynamicTest> tests = suite().only("shutdown").wires(TCP).tests().toList();

        assertThat(tests).hasSize(2);
        assertThat(tests.get(0).getDisplayName()).startsWith("shutdown/").endsWith(" [tcp]");
        assertThatThrownBy(tests.get(0).getExecutable()::execute).isInstanceOf(TestAbortedException.class);
        assertThatThrownBy(tests.get(1).getExecutable()::execute).hasMessage("nothing was tested");
    }

    @Test
    void aFailureGivesTheRuleTheBytesAndTheWayToRerunIt() throws Exception {
        try (var wrong = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            var answering = new Thread(() -> answerEachWithAPing(wrong));
            answering.start();
            DynamicTest test = Conformance.server("tcp://127.0.0.1:" + wrong.getLocalPort())
                    .only("hello/hello-is-answered-by-hello-ok")
                    .wires(TCP)
                    .tests()
                    .findFirst()
                    .orElseThrow();

            assertThatThrownBy(test.getExecutable()::execute)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll(
                            Rules.text("HELLO-1"),
                            "hello_ok or a disconnect first",
                            "{\"t\":\"ping\",\"time\":7}",
                            "03 07",
                            ".only(\"hello/hello-is-answered-by-hello-ok\").wires(Wire.TCP)");
        }
    }

    @Test
    void localhostReachesAServerOnIpv6Alone() throws Throwable {
        assumeThatCode(() -> new ServerSocket(0, 1, NetUtil.LOCALHOST6).close()).doesNotThrowAnyException();
        try (var onlyIpv6 = TickwireServer.builder().bind("::1").port(0).start()) {
            Conformance.server("tcp://localhost:" + onlyIpv6.port())
                    .only("hello/hello-is-answered-by-hello-ok")
                    .wires(TCP)
                    .tests()
                    .findFirst()
                    .orElseThrow()
                    .getExecutable()
                    .execute();
        }
    }

    @Test
    void aRunLeavesNoRoomBehind(@TempDir Path data) throws Throwable {
        try (var saving = TickwireServer.builder().port(0).data(data).start()) {
            var tests = Conformance.server(saving.url(TCP))
                    .only("persistence/a-key", "persistence/a-place", "persistence/an-empty-persistent-room-does")
                    .wires(TCP)
                    .tests();
            for (DynamicTest test : tests.toList()) {
                test.getExecutable().execute();
            }
        }

        try (var store = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("worlds.db"));
                var rooms = store.createStatement().executeQuery("select code from rooms")) {
            assertThat(rooms.next()).isFalse();
        }
    }

    @Test
    void aServerThatTurnsTheSuiteAwayGivesNoVerdict() {
        assertThatThrownBy(() -> Conformance.server(server.url(TCP)).tests())
                .isInstanceOf(NoVerdictException.class)
                .hasMessageContaining("unauthorized");
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 401, 302, 502})
    void anHttpAnswerInPlaceOfTheUpgradeGivesNoVerdictAndItsStatus(int status) throws IOException {
        HttpServer web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        web.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        web.start();
        try {
            String url = "ws://127.0.0.1:" + web.getAddress().getPort() + "/gmae";
            assertThatThrownBy(() -> Conformance.server(url).tests())
                    .isInstanceOf(NoVerdictException.class)
                    .hasMessageContainingAll(url, "HTTP status " + status)
                    .hasMessageNotContaining("HELLO-1");
        } finally {
            web.stop(0);
        }
    }

    private static Conformance suite() {
        return Conformance.server(server.url(TCP), "sesame");
    }

    private static void answerEachWithAPing(ServerSocket listener) {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                socket.getOutputStream().write(new byte[] {2, 0, 0, 0, 3, 7});
                socket.shutdownOutput();
                socket.getInputStream().readAllBytes();
            } catch (IOException ended) {
                // The next connection, if any, gets the same.
            }
        }
    }
}
