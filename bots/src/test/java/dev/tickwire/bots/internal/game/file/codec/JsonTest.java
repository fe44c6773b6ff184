package dev.tickwire.bots.internal.game.file.codec;

import static dev.tickwire.bots.internal.game.file.codec.Client.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.bots.internal.game.file.codec.json.JsonCodec;
import dev.tickwire.common.BadInputException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @TempDir
    Path folder;

    private final Client client = new Client(new JsonCodec());

    @Test
    void spellsNumbersAsJavaScriptDoes() {
        List<Object> numbers =
                List.of(3.0, -0.5, Long.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY, Values.unsigned(-1));

        assertThat(new String(Json.write(numbers), UTF_8))
                .isEqualTo("[3,-0.5,-9223372036854775808,null,-1e999,18446744073709551615]");
        assertThat(Json.read("[3, 3.0, NaN, 1e999, 18446744073709551615, 18446744073709551616]"))
                .isEqualTo(List.of(3L, 3.0, Double.NaN, Double.POSITIVE_INFINITY, Values.unsigned(-1), 0x1p64));
    }

    @Test
    void keepsEachMapsOwnKeysAndTheLastOfTwoEqualOnes() {
        assertThat(json("[{'a':1,'b':2},{'a':3,'c':4},{'a':5,'b':6},{'a':7,'a':8}]"))
                .isEqualTo(List.of(
                        Map.of("a", 1L, "b", 2L), Map.of("a", 3L, "c", 4L), Map.of("a", 5L, "b", 6L), Map.of("a", 8L)));
    }

    @Test
    void quotesTextsUnlessTheServersComeBare() {
        assertThat(client.send("'pong'")).isEqualTo("\"pong\"");

        assertThat(client.text("ping")).as("may be shared").isFalse();
        assertThat(client.bytes("{\"a\":1}".getBytes(UTF_8)))
                .as("may be shared")
                .isTrue();
        client.text("{\"cut\":");
        client.text("1 2");

        assertThat(client.messages).containsExactly("ping", Map.of("a", 1L), "{\"cut\":", "1 2");
        assertThat(client.send("'pong'")).isEqualTo("pong");
    }

    @Test
    void readsMessagesThatAServerJoinedWithLineBreaks() {
        client.text("{\"a\":1}\r\n[2]\n");
        client.text("{\n\"a\": 3\n}");
        client.text("[4]\nand words");

        assertThat(client.messages).isEqualTo(json("[{'a':1},[2],{'a':3},'[4]\\nand words']"));
    }

    @Test
    void stopsAtTheLimits() {
        client.text("[".repeat(64) + "]".repeat(64));

        assertThatThrownBy(() -> client.text("[".repeat(65)))
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining("over 64 deep");
        assertThatThrownBy(() -> client.text("[" + "0,".repeat(Limits.MAX_VALUES) + "0]"))
                .hasMessageContaining("over 250000 values");
    }

    @Test
    void masksASecretBeforeItIsEscapedOrCut() {
        String secret = "s\"ecret".repeat(9);

        assertThat(Json.show(
                        Map.of("token", List.of(secret, 1.0, new byte[3])), 40, text -> text.replace(secret, "***")))
                .isEqualTo("{token: [\"***\", 1, <3 bytes>]}");
    }

    @Test
    void showsAndCopiesAValueThatHoldsItself() {
        Map<String, Object> loop = new HashMap<>();
        loop.put("me", List.of(loop));

        assertThat(Json.show(loop)).hasSize(200).startsWith("{me: [{me: [");
        assertThat(Values.copy(loop)).isEqualTo(json("{'me':[null]}"));
    }

    @Test
    void unpacksBatchesAndEmbeddedFields() {
        Client wrapped = new Client(Client.codec(folder, "batch: all\nembedded: {data: base64, 'list[*].body': text}"));

        assertThat(wrapped.text("""
                {"all":[{"data":"eyJ4IjoxfQ=="},{"data":"plain words"},{"list":[{"body":"[2]"},{}]}]}""")).isTrue();
        wrapped.text("{\"all\":[],\"data\":\"WzNd\"}");

        assertThat(wrapped.messages)
                .isEqualTo(json(
                        "[{'data':{'x':1}},{'data':'plain words'},{'list':[{'body':[2]},{}]},{'all':[],'data':[3]}]"));
        assertThat(wrapped.send("{'data':{'x':1},'list':[{'body':[2]}]}")).isEqualTo("""
                {"data":"eyJ4IjoxfQ==","list":[{"body":"[2]"}]}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            codec: msgpak                | did you mean 'msgpack'?
            endian: big                  | this key needs 'codec: binary'
            embedded: {data: hex}        | unknown value 'hex'
            embedded: {'sort(a)': text}   | is not a plain path
            codec: Missing.java          | no such file
            """)
    void namesTheLineOfAWrongKey(String line, String error) {
        assertThatThrownBy(() -> Client.codec(folder, "# A game\n" + line))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("game.yaml, line 2", error);
    }

    /** A space before the text keeps it from the short cut. */
    @Test
    void readsCompactTextsAsJacksonDoesWholeOrDamaged() {
        Random random = new Random(1);
        String text = """
                {"t":"state","all":[{"id":7,"at":[-0.0,12.345678329467773,1e-7,-2.5E3,0.1]},{"id":-0,"at":[]}],\
                "on":true,"off":false,"no":null,"big":123456789012345,"":{},"t":[[1],"]"]}""";
        String symbols = "{}[]\",:-+.eE0019tnf \\é";
        assertThat(CompactJson.read(text.getBytes(UTF_8), 0, text.length(), new Limits()))
                .isEqualTo(Json.read(" " + text));

        for (int i = 0; i < 20_000; i++) {
            int at = 1 + random.nextInt(text.length() - 2);
            String damaged = text.substring(0, at)
                    + String.valueOf(symbols.charAt(random.nextInt(symbols.length())))
                            .repeat(random.nextInt(3))
                    + text.substring(at + random.nextInt(3));

            assertThat(Json.orNull(damaged)).as(damaged).isEqualTo(Json.orNull(" " + damaged));
        }
    }

    @Test
    void writesTextsThatNeedEscapes() {
        Object value = Map.of("a\"b", List.of("\\", "line\nend", "é😀", new byte[] {1, 2}, true));

        assertThat(new String(Json.write(value), UTF_8))
                .isEqualTo("{\"a\\\"b\":[\"\\\\\",\"line\\nend\",\"é😀\",\"AQI=\",true]}");
    }
}
