package dev.tickwire.protocol.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import dev.tickwire.protocol.MalformedMessageException;
import java.io.IOException;

/** The JSON forms of numbers. */
public final class Json {

    private static final int DIGITS_THAT_FIT_A_LONG = 18;

    private Json() {}

    /** Reads the current token as an integer of {@code type}; {@code 3.0} is 3. */
    public static long integer(JsonParser json, FieldType.Scalar type) throws IOException {
        if (!json.currentToken().isNumeric()) {
            throw wrongType(type);
        }
        try {
            boolean plain = json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getTextLength() <= DIGITS_THAT_FIT_A_LONG;
            long value = plain ? json.getLongValue() : json.getDecimalValue().longValueExact();
            if (type.holdsInJson(value)) {
                return value;
            }
        } catch (ArithmeticException | NumberFormatException notALong) {
            throw wrongType(type);
        }
        throw new MalformedMessageException("out of range for " + type);
    }

    /** Reads the current token as an f32; {@code null} is NaN. */
    public static float f32(JsonParser json) throws IOException {
        if (json.hasToken(JsonToken.VALUE_NULL)) {
            return Float.NaN;
        }
        if (!json.currentToken().isNumeric()) {
            throw wrongType(FieldType.Scalar.F32);
        }
        // From the text, since Jackson reads -0 as the integer 0.
        return NumberInput.parseFloat(json.getTextCharacters(), json.getTextOffset(), json.getTextLength(), true);
    }

    /** Throws unless the current token is {@code token}, with which a {@code what} begins or ends. */
    public static void expect(JsonParser json, JsonToken token, Object what) {
        if (!json.hasToken(token)) {
            throw wrongType(what);
        }
    }

    public static MalformedMessageException invalid() {
        // Jackson's own message quotes the payload, which may hold a secret.
        return new MalformedMessageException("invalid JSON");
    }

    static MalformedMessageException wrongType(Object expected) {
        return new MalformedMessageException("expected " + expected);
    }
}
