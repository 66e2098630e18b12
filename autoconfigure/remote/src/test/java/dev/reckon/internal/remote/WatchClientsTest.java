package dev.reckon.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;

class WatchClientsTest {
    private final WatchClients clients = new WatchClients(Runnable::run);

    private WatchClients.Route route(String server, String identity) {
        return clients.route(HttpUrl.get(server), identity, null);
    }

    @Test
    void serversShareOneClientAndTwoIdentitiesForOneServerNever() {
        WatchClients.Route first = route("https://a.invalid", "one");

        assertThat(route("https://b.invalid", "two").client).isSameAs(first.client);
        assertThat(route("https://a.invalid:6443", "two").client).isSameAs(first.client);
        assertThat(route("https://A.invalid./", "one")).isSameAs(first);
        assertThat(route("https://a.invalid", "two").client).isNotSameAs(first.client);
    }
}
