package dev.tickwire.server;

import static dev.tickwire.server.internal.sim.Messages.hello;
import static dev.tickwire.server.internal.sim.Messages.input;
import static dev.tickwire.server.internal.sim.Messages.room;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tickwire.protocol.ServerMessage.ChatSystem;
import dev.tickwire.protocol.ServerMessage.Disconnect;
import dev.tickwire.protocol.ServerMessage.Snapshot;
import dev.tickwire.protocol.ServerMessage.Welcome;
import dev.tickwire.protocol.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdminPortTest {
    private static final String HOSTILE = "<img onerror=\"x\">";

    private final List<AutoCloseable> opened = new ArrayList<>();
    private TickwireServer server;
    private int port;

    @AfterEach
    void closeAll() throws Exception {
        for (int i = opened.size() - 1; i >= 0; i--) {
            opened.get(i).close();
        }
    }

    @Test
    void listsRoomsAndPlayersAndCommandsThem() throws IOException {
        start(builder());
        SocketClient ana = player(HOSTILE, "#A");
        SocketClient bo = player("bo", "#B");

        assertThat(Http.get(port, "/api/rooms").json().findValuesAsText("code")).containsExactly("#A", "#B");
        JsonNode players = Http.get(port, "/api/players?room=%23a").json();
        assertThat(players.findValuesAsText("name")).containsExactly(HOSTILE);
        assertThat(players.findValuesAsText("address")).containsExactly("127.0.0.1");
        assertThat(Http.get(port, "/api/status").json().get("players").asInt()).isEqualTo(2);

        assertThat(post("/api/say", "{\"text\":\"only b\",\"room\":\"#B\"}").body())
                .contains("Said to 1 player");
        post("/api/say", "{\"text\":\"all\\n\"}");
        assertThat(ana.await(ChatSystem.class)).isEqualTo(new ChatSystem("notice", "all"));
        assertThat(bo.await(ChatSystem.class).text()).isEqualTo("only b");

        post("/api/kick", "{\"room\":\"#A\",\"id\":1,\"reason\":\"Rude.\"}");
        assertThat(ana.await(Disconnect.class)).isEqualTo(new Disconnect(1, "kicked", "Rude.", null));
        post("/api/ban", "{\"room\":\"#B\",\"id\":1,\"minutes\":2}");
        assertThat(bo.await(Disconnect.class).retryAfterMs()).isEqualTo(120_000);
        assertThat(connect().send(hello("bo")).await(Disconnect.class).code()).isEqualTo("banned");
        post("/api/unban", "{\"address\":\"127.0.0.1\"}");
        player("bo", "#B");
    }

    @Test
    void listsBacksUpAndDeletesSavedRooms(@TempDir Path data) throws IOException {
        start(builder().data(data));
        player("bo", "#B");
        connect().send(hello("ana"), room().code("#OLD").persistent().create()).await(Welcome.class);

        assertThat(Http.get(port, "/api/rooms?saved=true").json().findValuesAsText("code"))
                .containsExactly("#OLD");
        assertThat(post("/api/backup", "").body()).contains("Backed up to");
        assertThat(post("/api/delete", "{\"room\":\"#OLD\"}").status()).isEqualTo(200);
        assertThat(Http.get(port, "/api/rooms").json().findValuesAsText("code")).containsExactly("#B");
        server.close();
    }

    @Test
    void aStoppingServerIsAliveButNotReady() throws Exception {
        start(builder().grace(Duration.ofMinutes(1)));
        SocketClient ana = player("ana", "#A");
        assertThat(Http.get(port, "/readyz").status()).isEqualTo(200);

        assertThat(post("/api/stop", "").status()).isEqualTo(200);

        assertThat(ana.await(Disconnect.class).code()).isEqualTo("shutdown");
        assertThat(Http.get(port, "/readyz").status()).isEqualTo(503);
        assertThat(Http.get(port, "/healthz").status()).isEqualTo(200);
        ana.close();
        server.awaitStop();
    }

    @Test
    void metricsCountWhatHappened() throws IOException {
        assertThat(metricsAfterSomePlay().lines())
                .contains(
                        "tickwire_players 1.0",
                        "tickwire_rooms 1.0",
                        "tickwire_received_messages_total 4.0",
                        "tickwire_disconnects_total{code=\"expected_hello\"} 1.0")
                .anyMatch(line -> line.matches("tickwire_tick_lateness_seconds_count [1-9].*"))
                .anyMatch(line -> line.startsWith("tickwire_loop_cpu_seconds_total{loop=\"0\"} "))
                .anyMatch(line -> line.startsWith("process_cpu_seconds_total "));
    }

    @Test
    void promtoolIsContent() throws Exception {
        Process promtool = new ProcessBuilder(Tools.require("promtool"), "check", "metrics")
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = promtool.getOutputStream()) {
            in.write(metricsAfterSomePlay().getBytes(UTF_8));
        }

        assertThat(new String(promtool.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(promtool.waitFor()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            403 | Content-Type: application/json | Origin: http://pages.example
            403 | Content-Type: application/json | Origin: http://127.0.0.1:1
            403 | Content-Type: application/json | Origin: null
            403 | Content-Type: application/json | Sec-Fetch-Site: same-site
            403 | Content-Type: application/json | Host: rebound.example
            403 | Content-Type: application/json | Host: localhost.rebound.example:80
            415 | Content-Type: text/plain       | Accept: application/json
            415 | Content-Type: text/plain;application/json | Accept: */*
            200 | Content-Type: application/json; charset=utf-8 | Host: localhost:8080
            200 | Content-Type: application/json | Host: [::1]:8080
            """)
    void anotherPageCannotCommandTheServer(int status, String type, String header) throws IOException {
        start(builder());
        SocketClient ana = player("ana", "#A");

        Http answer = Http.send(port, "POST", "/api/say", "{\"text\":\"first\"}", type, header);
        post("/api/say", "{\"text\":\"second\"}", "Origin: http://127.0.0.1:" + port);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.head()).doesNotContainIgnoringCase("access-control");
        assertThat(ana.await(ChatSystem.class).text()).isEqualTo(status == 200 ? "first" : "second");
    }

    @Test
    void norReadItNorFrameIt() throws IOException {
        start(builder());

        assertThat(Http.get(port, "/api/players", "Host: rebound.example").status())
                .isEqualTo(403);
        assertThat(Http.get(port, "/metrics", "Host: rebound.example").status()).isEqualTo(403);
        assertThat(Http.get(port, "/api/stop").status()).isEqualTo(405);
        assertThat(Http.get(port, "/").head()).contains("200 OK", "text/html", "frame-ancestors 'none'");
    }

    @Test
    void aTokenGuardsAllButTheProbesAndThePages() throws IOException {
        start(builder().adminToken("open sesame"));

        for (String path : List.of("/metrics", "/api/status", "/api/rooms", "/api/players")) {
            assertThat(Http.get(port, path).status()).isEqualTo(401);
            assertThat(Http.get(port, path, "Authorization: Bearer open").status())
                    .isEqualTo(401);
            assertThat(Http.get(port, path, "Authorization: bearer open sesame", "Host: game.example")
                            .status())
                    .isEqualTo(200);
        }
        assertThat(post("/api/stop", "{}").status()).isEqualTo(401);
        for (String path : List.of("/healthz", "/readyz", "/", "/dashboard/main.js", "/play/")) {
            assertThat(Http.get(port, path).status()).isEqualTo(200);
        }
    }

    @Test
    void isClosedUnlessAskedForAndLeavesLoopbackOnlyWithAToken() {
        try (var plain = TickwireServer.builder().port(0).start()) {
            assertThat(plain.adminUrl()).isEmpty();
        }
        assertThatThrownBy(builder().adminBind("0.0.0.0")::start)
                .isInstanceOf(ServerStartException.class)
                .hasMessageContaining("set an admin token");
    }

    @Test
    void aPortInUseIsOneLine() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(builder().adminPort(taken.getLocalPort())::start)
                    .isInstanceOf(ServerStartException.class)
                    .hasMessageStartingWith("cannot listen on the admin port 127.0.0.1:" + taken.getLocalPort());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /api/say  | {"text":                        | 400 | one JSON object
            /api/say  | {"text":" "}                    | 400 | nothing to say
            /api/say  | {"text":"a","rom":"#A"}         | 400 | Unknown field 'rom'
            /api/say  | {"text":"a","room":"#A"}        | 404 | No room has the code #A
            /api/kick | {"room":"#A","id":"1"}          | 400 | 'id' as a whole number
            /api/ban  | {"address":"localhost"}         | 400 | not an IP address
            /api/ban  | {"address":"::1","minutes":-1}  | 400 | A ban lasts from 1
            """)
    void aBadCommandIsExplained(String path, String body, int status, String error) throws IOException {
        start(builder());

        Http answer = post(path, body);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.json().get("error").asText()).contains(error);
    }

    @Test
    void servesNothingButThePagesAndOutlastsIdleConnections() throws IOException {
        start(builder());
        for (int i = 0; i < 200; i++) {
            opened.add(new Socket(InetAddress.getLoopbackAddress(), port));
        }

        for (String path : List.of("/play/../../TickwireServer.class", "/play/%2e%2e/play/main.js", "/x/y.js", "/%")) {
            assertThat(Http.get(port, path).status()).as(path).isEqualTo(404);
        }
    }

    @Test
    void theGamesPortHasThePlayablePageInOnePieceAndNoDashboard() throws IOException {
        start(builder());

        assertThat(Http.get(server.port(), "/?room=A").head()).contains("302", "location: /play/?room=A");
        assertThat(Http.get(server.port(), "/play/server.json")
                        .json()
                        .get("port")
                        .asInt())
                .isEqualTo(server.port());
        assertThat(Http.get(server.port(), "/api/players").status()).isEqualTo(426);
        String page = Http.get(server.port(), "/play/").body();
        assertThat(page).doesNotContainPattern("(href|src)=\"(?!data:|#)");
        List<String> modules = Pattern.compile("javascript;charset=utf-8;base64,([^\"]+)")
                .matcher(page)
                .results()
                .map(module -> new String(Base64.getDecoder().decode(module.group(1)), UTF_8))
                .toList();
        assertThat(modules)
                .hasSizeGreaterThan(10)
                .allSatisfy(code -> assertThat(code)
                        .doesNotContainPattern("(?m)^(import|export|})[^\\n]* from ['\"]\\.|import\\.meta"));
    }

    private String metricsAfterSomePlay() throws IOException {
        start(builder());
        player("ana", "#A").send(input(1, 0)).await(Snapshot.class);
        connect().send(input(1, 0)).await(Disconnect.class);
        return await().pollDelay(Duration.ZERO)
                .until(() -> Http.get(port, "/metrics").body(), text -> text.contains("expected_hello"));
    }

    private static ServerBuilder builder() {
        return TickwireServer.builder().port(0).threads(1).grace(Duration.ZERO).adminPort(0);
    }

    private void start(ServerBuilder builder) {
        server = builder.start();
        opened.add(server);
        port = URI.create(server.adminUrl().orElseThrow()).getPort();
    }

    private SocketClient connect() throws IOException {
        var client = new SocketClient(server.port(), Wire.TCP);
        opened.add(client);
        return client;
    }

    private SocketClient player(String name, String code) throws IOException {
        SocketClient client = connect().send(hello(name), room().code(code).create());
        client.await(Welcome.class);
        return client;
    }

    private Http post(String path, String body, String... header) throws IOException {
        return Http.send(port, "POST", path, body, Http.JSON, header.length == 0 ? "Accept: */*" : header[0]);
    }
}
