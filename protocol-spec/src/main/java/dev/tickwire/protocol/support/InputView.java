package dev.tickwire.protocol.support;

import dev.tickwire.common.json.JsonOutput;
import dev.tickwire.common.json.JsonScanner;
import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.PlayerPose;
import dev.tickwire.protocol.Protocol;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.internal.codec.FieldType.Scalar;
import dev.tickwire.protocol.internal.codec.Varints;
import io.netty.buffer.ByteBuf;
import java.util.Objects;

/** A reusable {@code input}: read and written without allocating, in binary and in compact JSON. */
public final class InputView {
    /** Eight f32 and the flags: what {@code input} and {@code PlayerPose} both end with. */
    static final int MOTION_BYTES = 8 * Float.BYTES + 1;

    private static final int TAG = Codec.CLIENT.tag(ClientMessage.Input.class);
    private static final String JSON_START = "{\"t\":\"input\",\"seq\":";

    public long seq;
    public float x;
    public float y;
    public float z;
    public float vx;
    public float vy;
    public float vz;
    public float yaw;
    public float pitch;
    public int flags;

    /** Decodes a payload whose tag is that of {@code input}, leaving its indexes alone. */
    public void read(Encoding encoding, ByteBuf payload) {
        if (encoding == Encoding.JSON) {
            JsonScanner json = JsonScanner.of(payload);
            seq = json.expect(JSON_START).integer(Scalar.U32);
            readMotion(json);
            if (!json.matchedAll()) {
                set((ClientMessage.Input) Objects.requireNonNull(Codec.CLIENT.decode(encoding, payload)));
            }
            return;
        }
        int start = payload.readerIndex();
        try {
            Varints.readU32(payload);
            seq = Varints.readU32(payload);
            readMotion(payload);
        } finally {
            payload.readerIndex(start);
        }
    }

    /** Appends the payload. */
    public void write(Encoding encoding, ByteBuf out) {
        if (encoding == Encoding.JSON) {
            writeMotion(JsonOutput.begin().ascii(JSON_START).unsigned(seq)).appendTo(out);
            return;
        }
        out.writeByte(TAG);
        Varints.write(out, seq);
        writeMotion(out);
    }

    public void set(ClientMessage.Input input) {
        seq = input.seq();
        x = input.pos().x();
        y = input.pos().y();
        z = input.pos().z();
        vx = input.vel().x();
        vy = input.vel().y();
        vz = input.vel().z();
        yaw = input.yaw();
        pitch = input.pitch();
        flags = input.flags();
    }

    public void copyFrom(InputView other) {
        seq = other.seq;
        x = other.x;
        y = other.y;
        z = other.z;
        vx = other.vx;
        vy = other.vy;
        vz = other.vz;
        yaw = other.yaw;
        pitch = other.pitch;
        flags = other.flags;
    }

    /** Tells whether every number passes MOVE-2. */
    public boolean isInRange() {
        return Protocol.isInRange(x)
                && Protocol.isInRange(y)
                && Protocol.isInRange(z)
                && Protocol.isInRange(vx)
                && Protocol.isInRange(vy)
                && Protocol.isInRange(vz)
                && Protocol.isInRange(yaw)
                && Protocol.isInRange(pitch);
    }

    public Vec3 pos() {
        return new Vec3(x, y, z);
    }

    public PlayerPose toPose(long playerId, int age) {
        return new PlayerPose(playerId, seq, age, pos(), new Vec3(vx, vy, vz), yaw, pitch, flags);
    }

    void readMotion(ByteBuf in) {
        // Two floats at a time: a buffer checks its bounds and its reference count at every call.
        long pair = Varints.need(in, MOTION_BYTES).readLongLE();
        x = low(pair);
        y = high(pair);
        pair = in.readLongLE();
        z = low(pair);
        vx = high(pair);
        pair = in.readLongLE();
        vy = low(pair);
        vz = high(pair);
        pair = in.readLongLE();
        yaw = low(pair);
        pitch = high(pair);
        flags = in.readUnsignedByte();
    }

    /** Reads the closing brace too. */
    void readMotion(JsonScanner json) {
        x = json.expect(",\"pos\":[").f32();
        y = json.expect(',').f32();
        z = json.expect(',').f32();
        vx = json.expect("],\"vel\":[").f32();
        vy = json.expect(',').f32();
        vz = json.expect(',').f32();
        yaw = json.expect("],\"yaw\":").f32();
        pitch = json.expect(",\"pitch\":").f32();
        flags = (int) json.expect(",\"flags\":").integer(Scalar.U8);
        json.expect('}');
    }

    /** Writes the closing brace too. */
    JsonOutput writeMotion(JsonOutput json) {
        json.ascii(",\"pos\":[").f32(x, y, z);
        json.ascii("],\"vel\":[").f32(vx, vy, vz);
        json.ascii("],\"yaw\":").f32(yaw);
        json.ascii(",\"pitch\":").f32(pitch);
        return json.ascii(",\"flags\":").unsigned(flags).ascii('}');
    }

    void writeMotion(ByteBuf out) {
        out.writeLongLE(pair(x, y))
                .writeLongLE(pair(z, vx))
                .writeLongLE(pair(vy, vz))
                .writeLongLE(pair(yaw, pitch));
        out.writeByte(flags);
    }

    private static long pair(float low, float high) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(low)) | (long) Float.floatToRawIntBits(high) << 32;
    }

    private static float low(long pair) {
        return Float.intBitsToFloat((int) pair);
    }

    private static float high(long pair) {
        return Float.intBitsToFloat((int) (pair >>> 32));
    }
}
