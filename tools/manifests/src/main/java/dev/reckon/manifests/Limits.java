package dev.reckon.manifests;

import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.MemberScope;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.module.jakarta.validation.JakartaValidationModule;
import com.github.victools.jsonschema.module.jakarta.validation.JakartaValidationOption;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Negative;
import jakarta.validation.constraints.NegativeOrZero;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Bean Validation constraints, as the API server must be told them. */
final class Limits extends JakartaValidationModule {
    private static final Set<Class<?>> ON_NUMBERS = Set.of(
            Min.class,
            Max.class,
            DecimalMin.class,
            DecimalMax.class,
            Positive.class,
            PositiveOrZero.class,
            Negative.class,
            NegativeOrZero.class);
    private static final Set<Class<?>> ON_STRINGS = Set.of(NotBlank.class, Pattern.class, Email.class);
    private static final Set<Class<?>> ON_SIZES = Set.of(NotEmpty.class, Size.class);

    Limits() {
        super(
                JakartaValidationOption.NOT_NULLABLE_FIELD_IS_REQUIRED,
                JakartaValidationOption.INCLUDE_PATTERN_EXPRESSIONS);
    }

    static boolean expresses(Class<? extends Annotation> constraint, Class<?> type) {
        boolean sized = type == String.class
                || (type.isArray() && type != byte[].class)
                || Collection.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type);
        return constraint == NotNull.class
                || (ON_NUMBERS.contains(constraint)
                        && ClassUtils.isAssignable(Number.class, ClassUtils.resolvePrimitiveIfNecessary(type)))
                || (ON_STRINGS.contains(constraint) && type == String.class)
                || (ON_SIZES.contains(constraint) && sized);
    }

    @Override
    public void applyToConfigBuilder(SchemaGeneratorConfigBuilder builder) {
        super.applyToConfigBuilder(builder);
        builder.forFields().withRequiredCheck(Limits::isRequiredByGeneratedModel);
    }

    /** Bean Validation matches the whole text, and a schema's pattern any part of it. */
    @Override
    protected @Nullable String resolveStringPattern(MemberScope<?, ?> member) {
        Pattern pattern = member.getAnnotationConsideringFieldAndGetterIfSupported(Pattern.class);
        if (member.isFakeContainerItemScope()) {
            pattern = member.getContainerItemAnnotationConsideringFieldAndGetterIfSupported(Pattern.class);
        }
        if (pattern == null) {
            return getAnnotationFromFieldOrGetter(member, NotBlank.class, NotBlank::groups) == null ? null : "\\S";
        }
        StringBuilder flags = new StringBuilder();
        for (Pattern.Flag flag : pattern.flags()) {
            flags.append(
                    switch (flag) {
                        case CASE_INSENSITIVE -> "(?i)";
                        case DOTALL -> "(?s)";
                        default ->
                            throw Hints.error(
                                    member,
                                    "has the @Pattern flag " + flag + ", which the API server lacks. Remove it.");
                    });
        }
        String inGo = GoPatterns.of(pattern.regexp());
        if (inGo == null) {
            throw Hints.error(member, "has a @Pattern that only Java can read. Keep to RE2, or say it with a @Rule.");
        }
        return flags + "^(?:" + inGo + ")$";
    }

    private static boolean isRequiredByGeneratedModel(FieldScope field) {
        return Arrays.stream(field.getRawMember().getAnnotations())
                .anyMatch(each -> each.annotationType().getSimpleName().equals("Nonnull"));
    }
}
