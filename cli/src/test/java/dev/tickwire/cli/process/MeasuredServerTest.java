package dev.tickwire.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class MeasuredServerTest {
    private final InetAddress elsewhere = NetUtil.createInetAddressFromIpAddressString("203.0.113.7");

    @Test
    void aNameIsOnThisMachineOnlyIfAllItsAddressesAre() {
        assertThat(MeasuredServer.areOnThisMachine(List.of(NetUtil.LOCALHOST4, NetUtil.LOCALHOST6)))
                .isTrue();
        assertThat(MeasuredServer.areOnThisMachine(List.of(NetUtil.LOCALHOST4, elsewhere)))
                .isFalse();
        assertThat(MeasuredServer.areOnThisMachine(List.of())).isFalse();
    }
}
