package dev.reckon.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Crd;
import dev.reckon.webhook.Converter;
import jakarta.validation.constraints.Max;
import java.util.List;
import org.junit.jupiter.api.Test;

class VersionCheckTest {
    record Small(@Max(9) int size) {}

    record Any(int size) {}

    record Coloured(int size, String colour) {}

    @Crd(storage = true)
    @Kind(group = "example.com", version = "v1", name = "Box")
    static final class Stored extends CustomResource<Any, Void> {}

    @Kind(group = "example.com", version = "v2", name = "Box")
    static final class Limited extends CustomResource<Small, Void> {}

    @Kind(group = "example.com", version = "v3", name = "Box")
    static final class Wider extends CustomResource<Coloured, Void> {}

    @Crd(ownConversion = true)
    @Kind(group = "example.com", version = "v3", name = "Box")
    static final class ConvertedElsewhere extends CustomResource<Coloured, Void> {}

    static final class Widening implements Converter<Wider, Stored> {
        @Override
        public Stored toHub(Wider box) {
            Stored stored = new Stored();
            stored.spec(new Any(box.spec().size()));
            return stored;
        }

        @Override
        public Wider fromHub(Stored box) {
            Wider wider = new Wider();
            wider.spec(new Coloured(box.spec().size(), null));
            return wider;
        }
    }

    private static List<String> check(Class<?>... classes) {

        Declarations found = Declarations.of(List.of(classes));
        return VersionCheck.of(Crds.of(found), found);
    }

    @Test
    void fieldThatOneVersionLacksFailsTheBuildUnlessSomethingConvertsIt() {
        assertThatThrownBy(() -> check(Stored.class, Wider.class))
                .hasMessageContainingAll("v1 and v3", "spec.colour", "Converter", "ownConversion");
        assertThat(check(Stored.class, Wider.class, Widening.class)).isEmpty();
        assertThat(check(Stored.class, ConvertedElsewhere.class)).isEmpty();
    }

    @Test
    void otherLimitOnlyWarns() {
        assertThat(check(Stored.class, Limited.class))
                .singleElement()
                .asString()
                .contains("spec.size");
    }
}
