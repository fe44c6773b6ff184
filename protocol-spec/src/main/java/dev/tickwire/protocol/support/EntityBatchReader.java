package dev.tickwire.protocol.support;

import dev.tickwire.common.json.JsonScanner;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.MobPose;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.internal.codec.FieldType.Scalar;
import dev.tickwire.protocol.internal.codec.Varints;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads one {@code entity_batch} after another; in binary without allocating. */
public final class EntityBatchReader {
    /** Receives the mobs of a batch in order. */
    public interface Listener {
        void mob(long id, float x, float y, float z, float yaw, long hp);
    }

    private EntityBatchReader() {}

    /** Reads a payload whose tag is that of {@code entity_batch}, leaving its indexes alone, and returns its tick. */
    public static long read(Encoding encoding, ByteBuf payload, Listener listener) {
        if (encoding == Encoding.JSON) {
            ServerMessage.EntityBatch batch = readJson(payload);
            for (MobPose mob : batch.entities()) {
                listener.mob(mob.id(), mob.pos().x(), mob.pos().y(), mob.pos().z(), mob.yaw(), mob.hp());
            }
            return batch.tick();
        }
        int start = payload.readerIndex();
        try {
            Varints.readU32(payload);
            long tick = Varints.readU32(payload);
            Varints.readU64(payload);
            for (int left = Varints.readCount(payload); left > 0; left--) {
                long id = Varints.readU32(payload);
                float x = Varints.need(payload, 4 * Float.BYTES).readFloatLE();
                float y = payload.readFloatLE();
                float z = payload.readFloatLE();
                float yaw = payload.readFloatLE();
                listener.mob(id, x, y, z, yaw, Varints.readU32(payload));
            }
            return tick;
        } finally {
            payload.readerIndex(start);
        }
    }

    /** The listener hears nothing until all of the text is known to be good. */
    private static ServerMessage.EntityBatch readJson(ByteBuf payload) {
        JsonScanner json = JsonScanner.of(payload);
        long tick = json.expect("{\"t\":\"entity_batch\",\"tick\":").integer(Scalar.U32);
        long serverTime = json.expect(",\"serverTime\":").integer(Scalar.U64);
        List<MobPose> mobs = new ArrayList<>();
        for (json.expect(",\"entities\":["); json.nextItem(); json.expect('}')) {
            mobs.add(new MobPose(
                    json.expect("{\"id\":").integer(Scalar.U32),
                    new Vec3(
                            json.expect(",\"pos\":[").f32(),
                            json.expect(',').f32(),
                            json.expect(',').f32()),
                    json.expect("],\"yaw\":").f32(),
                    json.expect(",\"hp\":").integer(Scalar.U32)));
        }
        return json.expect('}').matchedAll()
                ? new ServerMessage.EntityBatch(tick, serverTime, mobs)
                : (ServerMessage.EntityBatch) Objects.requireNonNull(Codec.SERVER.decode(Encoding.JSON, payload));
    }
}
