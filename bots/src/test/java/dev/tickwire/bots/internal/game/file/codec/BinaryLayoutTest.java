package dev.tickwire.bots.internal.game.file.codec;

import static dev.tickwire.bots.internal.game.file.codec.Client.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.common.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryLayoutTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            little | u8=3, a u16, b i16, c u32, d i32   | 'a':65535,'b':-2,'c':4000000000,'d':-3 | 03 ffff feff 00286bee fdffffff
            big    | u16=0x0102, a u16, b i32, c i8     | 'a':1,'b':-2,'c':-128                  | 0102 0001 fffffffe 80
            big    | a u64, b i64                       | 'a':18446744073709551614,'b':-9007199254740993 | fffffffffffffffe ffdfffffffffffff
            little | a f32, b f64                       | 'a':1.5,'b':-0.1                       | 0000c03f 9a9999999999b9bf
            big    | a\u00A0u8,\u3000b u8               | 'a':1,'b':2                            | 01 02
            big    | a f32, b f64                       | 'a':1.5,'b':-0.1                       | 3fc00000 bfb999999999999a
            little | a varint, b varint/10, c i16/100   | 'a':300,'b':0.5,'c':-1.25              | ac02 05 83ff
            big    | a str8, b str16, c strz, d u8      | 'a':'é','b':'hi','c':'yo','d':1        | 02c3a9 00026869 796f00 01
            little | f u8, a u8 if f&1, b u8 if f & 0x8 | 'f':8,'b':2                            | 08 02
            little | f u8, l u8*(a u8 if f&1, m u16*(b u8)) | 'f':0,'l':[{'m':[{'b':7}]},{'m':[]}] | 00 02 0100 07 0000
            little | l *(id u32) until u32=0, n u8      | 'l':[{'id':1},{'id':256}],'n':9        | 01000000 00010000 00000000 09
            little | str8='go', l *(f u8, x i8 if f&2)  | 'l':[{'f':2,'x':-1},{'f':0}]           | 02676f 02ff 00
            """)
    void readsAndWrites(String endian, String layout, String fields, String hex) {
        Client client = new Client(codec(endian, layout));
        String message = "{'type':'m'," + fields + "}";

        assertThat(client.hex(hex)).as("may be shared").isTrue();

        assertThat(client.last()).isEqualTo(json(message));
        assertThat(client.send(message)).isEqualTo(hex.replace(" ", ""));
    }

    @Test
    void roundsAndWrapsWhatIsSent() {
        Client client = new Client(codec("little", "seq u16, x i8, on u8, room u8, y i16/100"));

        assertThat(client.send("{'type':'m','seq':65537,'x':-1.6,'on':true,'room':'7','y':0.016}"))
                .isEqualTo("0100fe01070200");
    }

    @Test
    void refusesALengthThatWouldWrap() {
        Client client = new Client(codec("little", "name str8"));

        assertThatThrownBy(() -> client.send("{'type':'m','name':'" + "x".repeat(256) + "'}"))
                .hasMessage("'name' has a length of 256, too long for str8");
    }

    @Test
    void tellsMessagesApartByTheirConstants() {
        Client client = new Client(Client.codec(folder, """
                codec: binary
                sends: {}
                receives:
                  general: u8=1, kind u8
                  special: u8=1, u8=9, n u16
                """));

        List.of("0102 ffff", "0109 0500", "07 00", "").forEach(client::hex);

        assertThat(client.messages)
                .isEqualTo(
                        json(
                                "[{'type':'general','kind':2},{'type':'special','n':5},{'firstByte':7,'length':2},{'length':0}]"));
        assertThatThrownBy(() -> client.hex("01"))
                .isInstanceOf(DecodeException.class)
                .hasMessage("a message ends in the middle of a field (1 bytes, read as 'general')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            l u32*(a u8)               | ffffffff01 | middle of a field
            f u8, l u32*(a u8 if f&1)  | 00ffffffff | over 250000 values
            f u8, l *(a u8 if f&1)     | 0001       | over 250000 values
            l i8*(a u8)                | ff         | below zero
            a varint                   | ffffffffffffffffffffff | over 10 bytes
            a strz                     | 6162       | middle of a field
            """)
    void believesNoClaimedLength(String layout, String hex, String reason) {
        Client client = new Client(codec("little", layout));

        assertThatThrownBy(() -> client.hex(hex))
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x f23                     | unknown type 'f23'; did you mean 'f32'?
            x u8 y u8                 | expected a comma after 'u8', but found 'y'
            u8 x                      | 'u8' is a type; write the field's name before it
            u8=256                    | 256 does not fit in u8
            flags u8, x u8 if flag&1  | did you mean 'flags'?
            l u8*(x u8                | expected ')' after 'u8', but found the layout's end
            l *(x u8), y u8           | the list 'l' runs to the message's end
            x u8, x u16               | the field 'x' is there twice
            type u8                   | 'type' is the layout's name
            x f32/10                  | only an integer type takes '/'
            """)
    void namesTheLineOfAWrongLayout(String layout, String error) {
        assertThatThrownBy(() -> codec("little", layout))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("game.yaml, line 4", error);
    }

    @Test
    void checksTemplatesAndPatterns() {
        Codec codec = codec("little", "seq u16, players u8*(id u32, ack u8)");
        Map<String, Object> good = Map.of("type", "m", "seq", Codec.ANY, "players", List.of());

        codec.checkSent(good);
        codec.checkReceived(json("{'players':[{'id':1}]}"));

        assertThatThrownBy(() -> codec.checkSent(json("{'type':'n'}"))).hasMessageContaining("unknown layout 'n'");
        assertThatThrownBy(() -> codec.checkSent(json("{'type':'m','players':[]}")))
                .hasMessageContaining("'seq' of the layout is missing");
        assertThatThrownBy(() -> codec.checkSent(json("{'type':'m','seq':'soon'}")))
                .hasMessageContaining("'seq' takes a number");
        assertThatThrownBy(() -> codec.checkReceived(json("{'player':[]}")))
                .hasMessageContaining("did you mean 'players'?");
        assertThat(codec.sentBits(good, List.of("seq"))).isEqualTo(16);
        assertThat(codec.sentBits(good, List.of("players", 0, "id"))).isEqualTo(32);
        assertThat(new Client(codec).conversation.receivedBits("ack")).isEqualTo(8);
    }

    private Codec codec(String endian, String layout) {
        return Client.codec(
                folder,
                "codec: binary\nendian: %s\nsends:\n  m: %s\nreceives:\n  m: %s".formatted(endian, layout, layout));
    }
}
