package dev.tickwire.bots.internal.game.file.codec;

import static dev.tickwire.bots.internal.game.file.codec.Client.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.common.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufTest {
    private static final AtomicReference<Codec> CODEC = new AtomicReference<>();

    @TempDir
    static Path folder;

    private final Codec codec = CODEC.get();
    private final Client client = new Client(codec);

    @BeforeAll
    static void readTheFiles() throws IOException {
        CODEC.set(Recording.protobuf(folder));
    }

    @Test
    void readsAFileWithAnyEncodingAndLineEnds() throws IOException {
        Path file = Files.writeString(
                folder.resolve("saved.proto"),
                "// Größe\rsyntax = \"proto3\";\rmessage Move { int32 dx = 1; }\r",
                StandardCharsets.UTF_16);
        Path dialect = Files.writeString(
                folder.resolve("saved.yaml"),
                "{codec: protobuf, proto: saved.proto, sends: Move, receives: Move, input: {dx: 1}}");
        Codec saved = DialectFile.read(dialect, name -> null).codec();

        assertThat(saved.files()).containsExactly(file);
        assertThat(new Client(saved).send("{'dx':1}")).isEqualTo("0801");
    }

    @Test
    void listsTheUsersFilesThatMustTravel() {
        assertThat(codec.files())
                .containsExactlyInAnyOrder(folder.resolve("game.proto"), folder.resolve("common.proto"));
    }

    @Test
    void readsWhatOtherWritersMayWrite() {
        client.hex("1a0161 0a00 1a0162");
        client.hex("2202 2801 2203 1a0163");
        client.hex("4801 52020102 5b 0801 5c 2d01000000 2807");

        assertThat(client.messages)
                .as("the last of a oneof, a merged message, and unknown fields")
                .isEqualTo(json("[{'chat':'b','seq':0},{'inner':{'chat':'c','seq':1},'seq':0},{'seq':7}]"));
    }

    @Test
    void takesListsPackedOrNotAndEnumsThatItDoesNotKnow() {
        client.hex("1206 e01202 e01203");
        assertThat(Json.show(((Map<?, ?>) ((Map<?, ?>) client.last()).get("numbers")).get("path")))
                .isEqualTo("[1, -2]");

        client.hex("0a04 0a02 1809");
        assertThat(Json.show(client.last())).contains("team: 9");
    }

    @Test
    void sendsEnumsByNumberAndWrapsCounters() {
        assertThat(client.send("{'world':{'players':[{'team':1}]},'seq':4294967297}"))
                .isEqualTo("0a040a0218012801");
        assertThat(codec.sentBits(Map.of(), List.of("world", "players", 0, "last_seq")))
                .isEqualTo(32);
        assertThat(codec.sentBits(Map.of(), List.of("numbers", "e"))).isEqualTo(64);
        assertThat(client.conversation.receivedBits("last_seq")).isEqualTo(32);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'world':{'players':[{'lastSeq':1}]}}  | did you mean 'last_seq'?
            {'world':{'teams':{'ann':'BLU'}}}      | did you mean 'BLUE'?
            {'world':{'players':[{'pos':{}}]}}     | the required field 'x' is missing
            {'world':{},'chat':'hi'}               | 'world' and 'chat' are in one oneof
            {'world':{'players':{}}}               | 'players' takes a list, but is given a map
            """)
    void checksTemplates(String template, String error) {
        assertThatThrownBy(() -> codec.checkSent(json(template))).hasMessageContaining(error);
    }

    @Test
    void refusesAPatternThatCouldNeverMatch() {
        assertThatThrownBy(() -> codec.checkReceived(json("{'world':{'players':[{'team':1}]}}")))
                .hasMessage("'team' is read by name; write RED");
    }

    @Test
    void letsAnEmbeddedFieldHoldAnything() {
        Codec wrapped = Client.codec(
                folder, "codec: protobuf\nproto: game.proto\nsends: Numbers\nreceives: Numbers\nembedded: {k: text}");
        Client other = new Client(wrapped);

        wrapped.checkSent(json("{'k':{'x':1}}"));
        other.hex(other.send("{'k':{'x':1}}"));

        assertThat(((Map<?, ?>) other.last()).get("k")).isEqualTo(Map.of("x", 1L));
    }

    @Test
    void stopsAtTheLimits() {
        String deep = "";
        for (int i = 0; i < 64; i++) {
            deep = "22%02x".formatted(deep.length() / 2) + deep;
        }
        String tooDeep = deep;

        assertThatThrownBy(() -> client.hex(tooDeep)).hasMessageContaining("over 64 deep");
        assertThatThrownBy(() -> client.hex("5b".repeat(100))).hasMessageContaining("over 64 deep");
        assertThatThrownBy(() -> client.hex("1affffffff07")).hasMessageContaining("middle of a field");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            message Input { int32 a = 1; }    | line 3 | did you mean 'Input'?
            message Inputs { int32 a 1; }     | line 2 | bad.proto:2:
            message Inputs { Vec a = 1; }     | line 2 | unable to resolve Vec
            import "lost.proto";              | line 2 | lost.proto
            """)
    void namesWhatIsWrongInTheFiles(String proto, String line, String error) throws IOException {
        Files.writeString(folder.resolve("bad.proto"), "syntax = \"proto3\";\n" + proto);

        assertThatThrownBy(() ->
                        Client.codec(folder, "codec: protobuf\nproto: bad.proto\nsends: Inputs\nreceives: Inputs"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("game.yaml, " + line, error);
    }
}
