package dev.reckon.manifests

import dev.reckon.CustomResource
import dev.reckon.Kind
import dev.reckon.schema.Description
import jakarta.validation.constraints.NotNull

@Kind(group = "example.com", version = "v1")
class Newsletter : CustomResource<Newsletter.Spec, Newsletter.Status>() {
    data class Source(val url: String, val weight: Int = 1)

    data class Spec(
        @field:NotNull @Description("Its name.") val title: String,
        val limit: Int = 10,
        val sources: List<Source> = emptyList(),
        val tags: Map<String, List<String>> = emptyMap(),
        val note: String? = null,
    )

    data class Status(val seen: List<String>)
}
