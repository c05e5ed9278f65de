CREATE OR REPLACE PROCEDURE patternmart.merge_changes(p_patternids integer[])
LANGUAGE plpgsql AS $$
BEGIN
    WITH taken AS (
        DELETE FROM patternmart.progress_changes WHERE patternid = ANY (p_patternids) RETURNING *
    )
    INSERT INTO patternmart.progress_totals AS total
    SELECT patternid, audience_level, progress, sum(audiences), sum(score)
    FROM taken
    GROUP BY patternid, audience_level, progress
    ON CONFLICT (patternid, audience_level, progress) DO UPDATE
    SET audiences = total.audiences + excluded.audiences, score = total.score + excluded.score;

    DELETE FROM patternmart.progress_totals WHERE patternid = ANY (p_patternids) AND audiences = 0;

    WITH taken AS (
        DELETE FROM patternmart.hit_changes WHERE patternid = ANY (p_patternids) RETURNING *
    )
    INSERT INTO patternmart.hit_totals AS total
    SELECT patternid, audience_level, eventname, sum(audiences), sum(occurrences)
    FROM taken
    GROUP BY patternid, audience_level, eventname
    ON CONFLICT (patternid, audience_level, eventname) DO UPDATE
    SET audiences = total.audiences + excluded.audiences,
        occurrences = total.occurrences + excluded.occurrences;

    DELETE FROM patternmart.hit_totals WHERE patternid = ANY (p_patternids) AND audiences = 0;
END
$$;

COMMENT ON PROCEDURE patternmart.merge_changes IS
    'Moves these patterns'' signed changes from the logs into the running totals.';
