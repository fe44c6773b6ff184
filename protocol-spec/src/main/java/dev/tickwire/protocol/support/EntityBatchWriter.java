package dev.tickwire.protocol.support;

import dev.tickwire.common.json.JsonOutput;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.internal.codec.Varints;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** Writes one {@code entity_batch} after another: {@code begin}, each {@code mob}, {@code end}. It allocates nothing. */
public final class EntityBatchWriter {
    private static final int TAG = Codec.SERVER.tag(ServerMessage.EntityBatch.class);

    private Encoding encoding = Encoding.BINARY;
    private ByteBuf out = Unpooled.EMPTY_BUFFER;
    private boolean first;

    /** Starts a payload at the end of {@code out}. Exactly {@code mobs} calls of {@link #mob} must follow. */
    public void begin(Encoding encoding, ByteBuf out, long tick, long serverTime, int mobs) {
        this.out = out;
        this.encoding = encoding;
        first = true;
        if (encoding == Encoding.JSON) {
            JsonOutput json = JsonOutput.begin();
            json.ascii("{\"t\":\"entity_batch\",\"tick\":").unsigned(tick);
            json.ascii(",\"serverTime\":").unsigned(serverTime);
            json.ascii(",\"entities\":[").appendTo(out);
        } else {
            out.writeByte(TAG);
            Varints.write(out, tick);
            Varints.write(out, serverTime);
            Varints.write(out, mobs);
        }
    }

    public void mob(long id, float x, float y, float z, float yaw, long hp) {
        if (encoding == Encoding.JSON) {
            JsonOutput json = JsonOutput.begin();
            json.ascii(first ? "{\"id\":" : ",{\"id\":").unsigned(id);
            json.ascii(",\"pos\":[").f32(x, y, z);
            json.ascii("],\"yaw\":").f32(yaw);
            json.ascii(",\"hp\":").unsigned(hp).ascii('}').appendTo(out);
            first = false;
            return;
        }
        Varints.write(out, id);
        out.writeFloatLE(x).writeFloatLE(y).writeFloatLE(z).writeFloatLE(yaw);
        Varints.write(out, hp);
    }

    public void end() {
        if (encoding == Encoding.JSON) {
            out.writeByte(']').writeByte('}');
        }
    }
}
