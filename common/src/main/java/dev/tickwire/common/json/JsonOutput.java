package dev.tickwire.common.json;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tickwire.common.Text;
import io.netty.buffer.ByteBuf;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.Arrays;

/** Collects JSON text in an array that each thread reuses. Jackson would make a generator for each message. */
public final class JsonOutput {
    private static final int LONGEST_NUMBER = 24;
    private static final int KEPT_BYTES = 256 * 1024;

    private static final FastThreadLocal<JsonOutput> OWN = new FastThreadLocal<>() {
        @Override
        protected JsonOutput initialValue() {
            return new JsonOutput();
        }
    };

    private byte[] text = new byte[256];
    private int length;

    private JsonOutput() {}

    /** Returns this thread's output, empty. */
    public static JsonOutput begin() {
        JsonOutput output = OWN.get();
        output.length = 0;
        if (output.text.length > KEPT_BYTES) {
            output.text = new byte[KEPT_BYTES];
        }
        return output;
    }

    @SuppressWarnings("deprecation") // It drops the high byte of each character, which ASCII does not have.
    public JsonOutput ascii(String part) {
        reserve(part.length());
        part.getBytes(0, part.length(), text, length);
        length += part.length();
        return this;
    }

    public JsonOutput ascii(char symbol) {
        reserve(1);
        text[length++] = (byte) symbol;
        return this;
    }

    public JsonOutput unsigned(long value) {
        return value < 0 ? ascii(Long.toUnsignedString(value)) : signed(value);
    }

    public JsonOutput signed(long value) {
        reserve(LONGEST_NUMBER);
        length = NumberOutput.outputLong(value, text, length);
        return this;
    }

    /** JSON has no NaN or infinity, so they become {@code null}. */
    public JsonOutput f32(float value) {
        if (!Decimals.isPlain(value)) {
            return ascii(Float.isFinite(value) ? NumberOutput.toString(value, true) : "null");
        }
        reserve(LONGEST_NUMBER);
        length = Decimals.write(value, Math.ulp(value), text, length);
        return this;
    }

    /** Three numbers, without brackets. */
    public JsonOutput f32(float x, float y, float z) {
        return f32(x).ascii(',').f32(y).ascii(',').f32(z);
    }

    /** A finite number, with the fewest digits that read back as the same. */
    public JsonOutput f64(double value) {
        if (!Decimals.isPlain(value)) {
            return ascii(NumberOutput.toString(value, true));
        }
        reserve(LONGEST_NUMBER);
        length = Decimals.write(value, Math.ulp(value), text, length);
        return this;
    }

    public JsonOutput string(String value) {
        reserve(value.length() + 2);
        int at = length;
        text[at++] = '"';
        for (int i = 0; i < value.length(); i++) {
            char next = value.charAt(i);
            if (next < ' ' || next > '~' || next == '"' || next == '\\') {
                return escaped(value);
            }
            text[at++] = (byte) next;
        }
        text[at] = '"';
        length = at + 1;
        return this;
    }

    private JsonOutput escaped(String value) {
        return ascii('"')
                .bytes(JsonStringEncoder.getInstance().quoteAsUTF8(Text.wellFormed(value)))
                .ascii('"');
    }

    public JsonOutput bytes(byte[] utf8) {
        reserve(utf8.length);
        System.arraycopy(utf8, 0, text, length, utf8.length);
        length += utf8.length;
        return this;
    }

    /** Writes the comma before a member or an item, unless it is the first. */
    public JsonOutput separate() {
        byte last = text[length - 1];
        return last == '{' || last == '[' ? this : ascii(',');
    }

    public void appendTo(ByteBuf out) {
        out.writeBytes(text, 0, length);
    }

    public byte[] toBytes() {
        return Arrays.copyOf(text, length);
    }

    private void reserve(int more) {
        if (length + more > text.length) {
            text = Arrays.copyOf(text, 2 * (length + more));
        }
    }
}
