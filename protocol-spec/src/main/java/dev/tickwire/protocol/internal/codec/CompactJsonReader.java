package dev.tickwire.protocol.internal.codec;

import dev.tickwire.common.json.JsonScanner;
import dev.tickwire.protocol.Cell;
import dev.tickwire.protocol.JsonText;
import dev.tickwire.protocol.Quat;
import dev.tickwire.protocol.Vec3;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A short cut for compact JSON whose fields are in the schema's order. All else is left to {@link JsonReader}. */
public final class CompactJsonReader {
    private static final int LONGEST_START = 32;

    private CompactJsonReader() {}

    /** Returns the position of the message that the payload begins as, or -1. */
    public static int indexOfStart(List<Structure> messages, ByteBuf payload) {
        JsonScanner json = JsonScanner.of(payload, Math.min(payload.readableBytes(), LONGEST_START));
        if (json.skip(Structure.JSON_BEFORE_NAME)) {
            for (int index = 0; index < messages.size(); index++) {
                if (json.skip(messages.get(index).jsonName())) {
                    return index;
                }
            }
        }
        return -1;
    }

    /** Returns null if the payload has another form. */
    public static @Nullable Object readMessage(Structure type, ByteBuf payload) {
        JsonScanner json = JsonScanner.of(payload);
        Object message =
                readFields(type, json.expect(Structure.JSON_BEFORE_NAME).expect(type.jsonName()), false);
        return json.matchedAll() ? message : null;
    }

    /** The result means nothing unless the scanner still matches. */
    public static @Nullable Object read(FieldType type, JsonScanner json) {
        if (type instanceof FieldType.Scalar scalar) {
            return readScalar(scalar, json);
        }
        if (type instanceof FieldType.Maybe maybe) {
            return json.skip("null") ? null : read(maybe.present(), json);
        }
        if (type instanceof FieldType.ListOf list) {
            List<Object> items = new ArrayList<>();
            for (json.expect('['); json.nextItem(); ) {
                items.add(read(list.item(), json));
            }
            return Collections.unmodifiableList(items);
        }
        return readFields((Structure) type, json.expect('{'), true);
    }

    private static @Nullable Object readFields(Structure structure, JsonScanner json, boolean first) {
        List<Structure.Field> fields = structure.fields();
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length && json.matches(); i++) {
            Structure.Field field = fields.get(i);
            if (json.skipKey(field.jsonKey(), first)) {
                values[i] = read(field.type(), json);
                first = false;
            } else {
                json.require(field.type() instanceof FieldType.Maybe);
            }
        }
        return json.expect('}').matches() ? structure.create(values) : null;
    }

    private static @Nullable Object readScalar(FieldType.Scalar type, JsonScanner json) {
        return switch (type) {
            case U8, I32 -> (int) json.integer(type);
            case U32, U64 -> json.integer(type);
            case F32 -> json.f32();
            case BOOL -> json.bool();
            case STR -> json.string();
            case JSON -> new JsonText(json.verbatim());
            case VEC3, QUAT, CELL -> readTuple(type, json.expect('['));
            case BYTES, MAP -> {
                json.require(false);
                yield null;
            }
        };
    }

    private static Object readTuple(FieldType.Scalar type, JsonScanner json) {
        Object tuple = switch (type) {
            case VEC3 -> new Vec3(json.f32(), nextFloat(json), nextFloat(json));
            case QUAT -> new Quat(json.f32(), nextFloat(json), nextFloat(json), nextFloat(json));
            default ->
                new Cell((int) json.integer(FieldType.Scalar.I32), (int)
                        json.expect(',').integer(FieldType.Scalar.I32));
        };
        json.expect(']');
        return tuple;
    }

    private static float nextFloat(JsonScanner json) {
        return json.expect(',').f32();
    }
}
