package dev.tickwire.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tickwire.common.json.JsonOutput;
import dev.tickwire.common.json.JsonScanner;
import dev.tickwire.protocol.internal.codec.CompactJsonReader;
import dev.tickwire.protocol.internal.codec.JsonReader;
import dev.tickwire.protocol.internal.codec.Schema;
import dev.tickwire.protocol.internal.codec.Structure;
import dev.tickwire.protocol.support.Codec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Holds the short cuts for compact JSON to Jackson. */
class CompactJsonTest {
    record Damaged(Structure type, Bytes payload) {}

    @Provide
    Arbitrary<Damaged> damaged() {
        return AnyMessage.ofEitherSide()
                .flatMap(message -> AnyMessage.damaged(SpecFiles.codec(message).encode(Encoding.JSON, message))
                        .map(bytes -> new Damaged(Schema.of(message.getClass()), Bytes.of(bytes))));
    }

    @Property(seed = "1", tries = 3000, edgeCases = EdgeCasesMode.NONE)
    void whatTheShortCutAcceptsJacksonReadsTheSame(@ForAll("damaged") Damaged damaged) {
        ByteBuf payload = Unpooled.wrappedBuffer(damaged.payload().toArray());
        Object compact = CompactJsonReader.readMessage(damaged.type(), payload);

        if (compact != null) {
            assertThat(compact).isEqualTo(JsonReader.readMessage(damaged.type(), payload));
        }
    }

    @Example
    void theFrequentMessagesTakeTheShortCut() {
        var patch = new Patch(7, new Vec3(1.5f, -2, 1e-5f), null, null);
        var data = new JsonText("{\"a\":[1,-2.5e3,null,{}],\"b\":\"x\",\"c\":true}");
        for (ClientMessage message : List.of(
                new ClientMessage.ObjectUpdate(List.of(patch, patch)), new ClientMessage.Emit("hit", null, data))) {
            ByteBuf payload = Unpooled.wrappedBuffer(Codec.CLIENT.encode(Encoding.JSON, message));

            assertThat(CompactJsonReader.readMessage(Schema.of(message.getClass()), payload))
                    .isEqualTo(message);
        }
    }

    @Example
    void floatsAreWrittenAsJacksonWritesThemAndReadBack() {
        Random random = new Random(1);
        for (int exponent = -12; exponent <= 25; exponent++) {
            float power = Math.scalb(1f, exponent);
            assertRoundTrip(power);
            assertRoundTrip(Math.nextDown(power));
            for (int i = 0; i < 100; i++) {
                assertRoundTrip(power * (1 + random.nextFloat()));
                assertRoundTrip(-power * (float) random.nextInt(1000) / 1000);
            }
        }
    }

    @Example
    void doublesAreWrittenAsJacksonWritesThemAndReadBack() {
        Random random = new Random(1);
        for (int exponent = -12; exponent <= 25; exponent++) {
            double power = Math.scalb(1.0, exponent);
            assertRoundTrip(power);
            assertRoundTrip(Math.nextDown(power));
            for (int i = 0; i < 100; i++) {
                assertRoundTrip(power * (1 + random.nextDouble()));
                assertRoundTrip(power * (1 + random.nextFloat()));
                assertRoundTrip(-power * random.nextInt(1000) / 1000);
            }
        }
    }

    @Example
    void aDecimalNearlyHalfwayBetweenTwoFloatsIsRoundedOnlyOnce() {
        Random random = new Random(2);
        for (int i = 0; i < 5000; i++) {
            float low = Math.scalb(1 + random.nextFloat(), random.nextInt(27));
            String text = new BigDecimal(low + Math.ulp(low) / 2.0, new MathContext(14)).toPlainString();

            assertThat(read(text)).as(text).isEqualTo(Float.parseFloat(text));
        }
    }

    private static void assertRoundTrip(float value) {
        ByteBuf out = Unpooled.buffer();
        JsonOutput.begin().f32(value).appendTo(out);
        String text = out.toString(UTF_8);

        assertThat(text).isEqualTo(NumberOutput.toString(value, true));
        assertThat(Float.floatToIntBits(read(text))).as(text).isEqualTo(Float.floatToIntBits(value));
    }

    private static void assertRoundTrip(double value) {
        byte[] text = JsonOutput.begin().f64(value).toBytes();

        assertThat(text).asString(UTF_8).isEqualTo(NumberOutput.toString(value, true));
        assertThat(JsonScanner.of(text, 0, text.length).scalar()).isEqualTo(value);
    }

    private static float read(String text) {
        return JsonScanner.of(Unpooled.copiedBuffer(text, UTF_8)).f32();
    }
}
