package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;

import dev.reckon.Untyped;
import dev.reckon.sample.page.Page;
import dev.reckon.testkit.Json;
import org.junit.jupiter.api.Test;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

class RequestBodyTest {
    record Both(Page page, Untyped other) {}

    @RestController
    static class Echo {
        @PostMapping("/")
        Both echo(@RequestBody Both both) {
            both.page().spec(new Page.Spec(both.page().spec().html() + "!"));
            return both;
        }
    }

    @Test
    void resourcesKeepTheirSpecAndStatusThroughSpringMvc() throws Exception {
        Json body = Json.parse("""
        page: {apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: a}, spec: {html: hi}, status: {bytes: 2}}
        other: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {key: value}}
        """);

        String reply = MockMvcBuilders.standaloneSetup(new Echo())
                .build()
                .perform(post("/").contentType("application/json").content(body.toJson()))
                .andReturn()
                .getResponse()
                .getContentAsString();

        assertThat(Json.parse(reply)).isEqualTo(Json.parse(body.toJson().replace("hi", "hi!")));
    }
}
