package dev.tickwire.server.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClosingsTest {
    private final Closings closings = new Closings();

    @Test
    void aFewAreClosedInTheirOwnRound() {
        List<Channel> channels = add(Closings.PER_ROUND);

        assertThat(closings.closeSome()).isFalse();
        assertThat(channels).noneMatch(Channel::isOpen);
    }

    @Test
    void aCrowdIsClosedInPartsAndOldestFirst() {
        List<Channel> channels = add(1600);

        assertThat(closings.closeSome()).isTrue();
        assertThat(channels.subList(0, 100)).noneMatch(Channel::isOpen);
        assertThat(channels.subList(100, 1600)).allMatch(Channel::isOpen);
        while (closings.closeSome()) {
            assertThat(channels.get(1599).isOpen()).isTrue();
        }
        assertThat(channels).noneMatch(Channel::isOpen);
    }

    private List<Channel> add(int count) {
        List<Channel> channels =
                Stream.<Channel>generate(EmbeddedChannel::new).limit(count).toList();
        channels.forEach(closings::add);
        return channels;
    }
}
