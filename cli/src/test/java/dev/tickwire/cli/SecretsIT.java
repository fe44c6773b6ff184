package dev.tickwire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tickwire.net.Frames;
import dev.tickwire.net.Role;
import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.Protocol;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Wire;
import dev.tickwire.protocol.support.Codec;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plants secrets in real processes that have no locale, and looks for them in all that those print and write. */
class SecretsIT {
    private static final String PLANTED = "planted";

    /** As a shell spells them, so that this test's own locale does not matter. */
    private static final String RIGHT = octal(PLANTED + "-пароль");

    private static final String WRONG = octal(PLANTED + "-привет");

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stop() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void aSecretIsExactInAnyLocaleAndIsNeverShown() throws Exception {
        Process server = start("serve", "TICKWIRE_SECRET=" + RIGHT + "'\n'", "serve --port 0");
        Process child = start(
                "child",
                "",
                "conform server --out child -- sh -c 'echo \"$@\"; exit 1' {port} postgres://u:planted/PW@db/x --db-password planted-word -p planted-short -Pplanted-joined planted-bare");
        await().atMost(Duration.ofSeconds(60)).until(() -> printed("serve").contains("Play at"));
        URI url = URI.create(printed("serve").split(" ", -1)[2]);

        assertThat(hello(url, PLANTED + "-пароль")).isInstanceOf(ServerMessage.HelloOk.class);
        assertThat(hello(url, PLANTED + "-привет")).isInstanceOf(ServerMessage.Disconnect.class);
        assertThat(child.waitFor()).isEqualTo(3);
        server.destroy();
        assertThat(Files.readString(folder.resolve("child/result.json")))
                .contains("'postgres://***@db/x' --db-password '***' -p '***' '-P***' '***'");
        assertNothingShown();
    }

    @Test
    @Tag("proof")
    void noCommandShowsASecret() throws Exception {
        start(
                "serve",
                "TICKWIRE_SECRET=" + RIGHT + " TICKWIRE_ADMIN_TOKEN=planted-token",
                "serve --port 0 --admin-port 0 --trust 127.0.0.0/8");
        await().atMost(Duration.ofSeconds(60)).until(() -> printed("serve").contains("Dashboard at"));
        String url = " --url 'ws://me:planted-pw@"
                + URI.create(printed("serve").split(" ", -1)[2]).getAuthority() + "/?token=planted-query'";
        String login = url + " --auth-env LOGIN";
        String admin = printed("serve").replaceFirst("(?s).*Dashboard at (http://[\\d.:]+).*", "$1");
        String brief = " --players 2 --ramp 0s --warmup 0s --duration 1s";
        Map<String, String> commands = new LinkedHashMap<>();
        commands.put("load --out load" + login + brief, "of 2 players joined");
        commands.put("load --out refused" + url + " --auth-env OTHER" + brief, "refused");
        commands.put(
                "load --out metrics" + login + " --metrics '127.0.0.1:1/m?k=planted-metrics'", "127.0.0.1:1/m?***");
        commands.put("load --out url --url ws://me:planted/pw@127.0.0.1:1", "ws://***@127.0.0.1:1");
        commands.put("load --out name --auth-env planted-value", "not set");
        commands.put(
                "load --kubernetes --workers 1 --image i --dry-run --url 'ws://me:planted-pw@game' --auth-env LOGIN",
                "(not shown)");
        commands.put(
                "load --kubernetes --workers 1 --image i --dry-run --url ws://game --metrics http://game:1",
                "env.TICKWIRE_ADMIN_TOKEN");
        commands.put(
                "load --out scraped --header 'X-Team: planted-header' --metrics " + admin + login + brief,
                "of 2 players joined");
        Files.writeString(folder.resolve("plan.yaml"), "metrics: " + admin);
        commands.put("load plan.yaml --out plan" + login + brief, "HTTP 401");
        commands.put("bots --players 1 --duration 1s" + login, "");
        commands.put("capacity --out capacity" + url + " --auth-env OTHER", "refused");
        commands.put("conform server --out conform --only LIVE-1" + login, "");
        commands.put(
                "conform client --out client -- sh -c 'echo \"$@\" >&2' x --api-key planted-key -k planted-short",
                "***");
        commands.put("report compare load load --out compare --token=planted-typo", "***");
        Files.writeString(
                folder.resolve("g.yaml"), "join: {send: {t: hello, auth: $auth}, until: {t: never}}\ninput: {t: ping}");
        commands.put("try --dialect g.yaml" + login, "does not work");
        commands.put("conform server --out game --disruptive --dialect g.yaml" + login, "");
        commands.put("inspect --port 0 --duration 1s --out inspect" + url, "Listening on");
        commands.put("report trend load scraped --out trend", "");
        commands.put("report merge load --out merged", "");
        commands.put("report fleet capacity --target-players 9", "");
        commands.put("draft none.har --token planted-typo", "***");
        commands.put("init plan --token=planted-typo", "***");
        commands.put("try --dialect g.yaml" + url + " -- cmd -p planted-short", "***");
        commands.put("conform server --out load cmd {port} -Pplanted-joined -p planted-short", "Unknown option");
        commands.put("serve --secret planted-flag", "***");
        commands.put("discover ws://me:planted-pw@127.0.0.1", "***");
        for (var command : commands.entrySet()) {
            String name = "command-" + started.size();
            start(name, "TICKWIRE_ADMIN_TOKEN=planted-token LOGIN=" + RIGHT + " OTHER=" + WRONG, command.getKey())
                    .waitFor();
            assertThat(printed(name)).as(command.getKey()).isNotBlank().contains(command.getValue());
        }
        assertNothingShown();
    }

    private void assertNothingShown() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file)
                            .content(ISO_8859_1)
                            .as(file.toString())
                            .doesNotContain(PLANTED));
        }
    }

    private Process start(String name, String variables, String arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of("sh", "-c", variables + " exec \"$@\" " + arguments, "sh"));
        words.addAll(BuiltJar.command());
        var builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        builder.environment().keySet().removeIf(variable -> variable.matches("LANG|LC_.*"));
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private String printed(String name) throws IOException {
        return Files.readString(folder.resolve(name + ".log"));
    }

    private static ServerMessage hello(URI url, String auth) throws IOException {
        try (var socket = new Socket(url.getHost(), url.getPort())) {
            byte[] hello =
                    Codec.CLIENT.encode(Encoding.BINARY, new ClientMessage.Hello(Protocol.VERSION, "ana", null, auth));
            socket.getOutputStream().write(Frames.of(Wire.TCP, Role.CLIENT).frame(hello));
            var in = new DataInputStream(socket.getInputStream());
            return Codec.SERVER.decode(Encoding.BINARY, in.readNBytes(Integer.reverseBytes(in.readInt())));
        }
    }

    private static String octal(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1)
                .chars()
                .mapToObj(next -> "\\" + Integer.toOctalString(next))
                .collect(Collectors.joining("", "\"$(printf '", "')\""));
    }
}
