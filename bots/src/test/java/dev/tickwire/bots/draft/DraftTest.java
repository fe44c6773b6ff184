package dev.tickwire.bots.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The recordings were saved by Chromium 150's network panel, from pages that play the example games, and cut to a few
 * seconds. Each also has an image, analytics and a second socket.
 */
class DraftTest {
    @TempDir
    Path folder;

    private static Path recording(String game) {
        return Path.of(System.getProperty("tickwire.root"), "bots/src/test/resources/recordings", game + ".har");
    }

    private String draft(String game) throws IOException {
        Draft draft = Draft.from(recording(game));
        assertThat(draft.gaps()).isEmpty();
        assertThat(draft.url()).isEqualTo("ws://127.0.0.1:4000");
        assertThat(draft.yaml())
                .doesNotContain("Ermintrude", "Brunhilde", "meadow", "hello", "stats.", "/live")
                .doesNotContainPattern("\\p{XDigit}{8}-");
        DialectFile.read(write(draft.yaml()), name -> null).requireDefined(name -> false);
        return draft.yaml();
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }

    @Test
    void draftsTheJsonExample() throws IOException {
        assertThat(draft("json"))
                .contains(
                        "post: /login",
                        "json: {name: $name}",
                        "path: \"/play?token=${token}\"",
                        "save: {me: id, x: x, y: y}",
                        "input: {type: move, seq: $seq, x: $x, y: $y}",
                        "partial: true",
                        "left: {match: {type: left}, id: id}",
                        "until: {type: chat, from: $me, text: $text}");
    }

    @Test
    void draftsTheSocketIoExampleWhoseJoinWasPolled() throws IOException {
        assertThat(draft("socketio"))
                .contains(
                        "codec: socket.io",
                        "send: {event: join, data: $room}",
                        "seq: $seq, dx: \"$(round(dx))\"",
                        "players: data.players",
                        "ack: seq")
                .doesNotContain("login");
    }

    @Test
    void draftsTheColyseusExample() throws IOException {
        assertThat(draft("colyseus"))
                .contains(
                        "room: arena",
                        "options: {name: $name}",
                        "up: $up, down: $down, left: $left, right: $right",
                        "players: state.players",
                        "ack: seq")
                .doesNotContain("login");
    }

    @Test
    void leavesOutTheMatchmakingOfAnEarlierVisit() throws IOException {
        String earlier = """
                {"request": {"method": "POST", "url": "http://127.0.0.1:4000/matchmake/joinOrCreate/arena?again"},
                 "response": {"status": 200, "content": {"text": "{}"}}},""";
        Path twice = write(Files.readString(recording("colyseus")).replace("\"entries\":[", "\"entries\":[" + earlier));

        assertThat(Files.readString(twice)).contains("?again");
        assertThat(Draft.from(twice)).isEqualTo(Draft.from(recording("colyseus")));
    }

    @Test
    void draftsTheMessagePackExample() throws IOException {
        assertThat(draft("msgpack"))
                .contains(
                        "codec: msgpack",
                        "save: {me: \"[1]\"}",
                        "input: [turn, \"$(atan2(dy, dx))\"]",
                        "send: [pong, $value]");
    }

    @Test
    void passesOverAHugeBodyAndReadsAnyUnicodeEncoding() throws IOException {
        String har = Files.readString(recording("json"));
        String huge = "{\"request\":{\"url\":\"http://127.0.0.1/map\"},\"response\":{\"content\":{\"text\":\""
                + "ab\\\"\\u00e9".repeat(400_000) + "\"}}},";
        Path file = Files.writeString(
                folder.resolve("utf16.har"),
                har.replace("\"entries\":[", "\"entries\":[" + huge),
                StandardCharsets.UTF_16);

        assertThat(Draft.from(file)).isEqualTo(Draft.from(recording("json")));
    }

    @Test
    void readsOpcodesThatAToolWroteAsDecimals() throws IOException {
        String har = Files.readString(recording("msgpack")).replaceAll("\"opcode\":\\d", "$0.0");

        assertThat(Draft.from(write(har))).isEqualTo(Draft.from(recording("msgpack")));
    }

    @Test
    void namesWhatIsWrongWithARecording() throws IOException {
        String har = Files.readString(recording("json"));

        assertRefused(
                write(har.replace("_webSocketMessages", "_dropped")),
                "none of its messages",
                "Firefox",
                "Record in Chrome");
        assertRefused(write("{\"log\":{\"entries\":[]}}"), "no WebSocket traffic", "before the game connects");
        assertRefused(write(har.replace("\"opcode\":", "\"opcode\"")), "damaged at line", "Save it again");
        assertRefused(write("[1]"), "not a HAR file");
        assertRefused(write("codec: json"), "not a HAR file");
        assertRefused(write(""), "not a HAR file");
        assertRefused(folder.resolve("missing.har"), "no such file");
        for (int length = 5000; length < 5060; length++) {
            assertRefused(write(har.substring(0, length)), "cut short", "Save it again");
        }
        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve("big.har").toFile(), "rw")) {
            sparse.setLength(256 * 1024 * 1024 + 1);
        }
        assertRefused(folder.resolve("big.har"), "over the limit of 256 MiB", "Record half a minute");
    }

    @Test
    void givesNoDraftForSocketIo2() throws IOException {
        Path old = write(Files.readString(recording("socketio")).replace("EIO=4", "EIO=3"));

        assertThatThrownBy(() -> Draft.from(old))
                .isInstanceOf(NoVerdictException.class)
                .hasMessageContaining("Socket.IO 2");
    }

    private static void assertRefused(Path file, String... words) {
        assertThatThrownBy(() -> Draft.from(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(words);
    }
}
