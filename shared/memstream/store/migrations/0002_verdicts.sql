-- Readings and verdicts become stored rows. No memory is touched.

ALTER TABLE turns ADD reading jsonb;
CREATE INDEX turns_in_make_believe ON turns (user_key, conversation_id)
    WHERE reading @> '{"make_believe": true}' OR reading @> '{"make_believe_before": true}';

ALTER TABLE claims ADD said_at timestamptz NOT NULL DEFAULT now(), ADD inherited_from uuid;
DROP INDEX claims_by_key;
UPDATE claims SET said_at = turn.occurred_at, inherited_from = memory_id FROM turns AS turn WHERE turn.key = turn_key;
CREATE INDEX claims_in_order ON claims (user_key, said_at);
CREATE INDEX claims_by_digest ON claims (user_key, digest, said_at);
CREATE INDEX claims_inherited ON claims (user_key, inherited_from) WHERE inherited_from IS NOT NULL;

ALTER TABLE memories ADD reworded boolean NOT NULL DEFAULT false;

CREATE TABLE verdicts (
    user_key bigint NOT NULL,
    earlier uuid NOT NULL,
    later uuid NOT NULL,
    relation text NOT NULL CHECK (relation IN ('same', 'refines', 'replaces', 'distinct')),
    judge text NOT NULL,
    standing text NOT NULL CHECK (standing IN ('shortlisted', 'fixed', 'stale')),
    PRIMARY KEY (user_key, later, earlier),
    FOREIGN KEY (user_key, earlier) REFERENCES claims ON DELETE CASCADE,
    FOREIGN KEY (user_key, later) REFERENCES claims ON DELETE CASCADE
);
CREATE INDEX verdicts_by_earlier ON verdicts (user_key, earlier);

-- Release 0.1 stored no verdicts: its rules decided again at every fold. This stores those that fold the claims of one
-- of its memories back into that memory. The upgrade calls it, and so does the import of a 0.1 export.
-- `ended_at` is text, so that it keeps its offset.
CREATE FUNCTION inherit_memory(
    owner bigint, memory uuid, words text, ended_at text, successor uuid, decided_at timestamptz
) RETURNS void LANGUAGE sql AS $$
    WITH said AS (
        SELECT claim.id, claim.inherited_from, claim.body ->> 'text' AS text, turn.occurred_at,
               row_number() OVER (ORDER BY turn.occurred_at, turn.entry, claim.position, claim.id) AS place
        FROM claims AS claim JOIN turns AS turn ON turn.key = claim.turn_key
        WHERE claim.user_key = owner AND claim.inherited_from IN (memory, successor)
    ), own AS (
        SELECT * FROM said WHERE inherited_from = memory
    ), opening AS (
        SELECT * FROM own ORDER BY place LIMIT 1
    ), ending AS (
        SELECT id, occurred_at = ended_at::timestamptz AND place > (SELECT max(place) FROM own) AS said_so
        FROM said WHERE inherited_from = successor ORDER BY 2 DESC, place LIMIT 1
    ), judged AS (
        INSERT INTO verdicts (user_key, earlier, later, relation, judge, standing)
        SELECT owner, opening.id, other.id, other.relation, 'patterns', 'fixed' FROM opening, LATERAL (
            SELECT id, CASE WHEN text = words AND text <> opening.text THEN 'refines' ELSE 'same' END AS relation
            FROM own WHERE id <> opening.id
            UNION ALL SELECT id, 'replaces' FROM ending WHERE said_so
        ) AS other
        ON CONFLICT DO NOTHING
    )
    -- No later claim ended it, so a person did, by editing or restoring its successor.
    INSERT INTO decisions (user_key, claim_id, other_id, action, decided_at, body)
    SELECT owner, closing.id, ending.id, 'retire', decided_at, jsonb_build_object(
        'action', 'retire', 'claim_id', closing.id, 'other_id', ending.id, 'decided_at', decided_at, 'ended_at', ended_at
    )
    FROM ending, (SELECT id FROM own ORDER BY place DESC LIMIT 1) AS closing WHERE NOT said_so
    ON CONFLICT DO NOTHING
$$;

-- What came of an LLM's verdicts is in the memories, and a merge that did not take effect must not take it now.
DELETE FROM decisions
WHERE action IN ('same', 'replaces') OR action = 'merge' AND (
    SELECT count(DISTINCT memory_id) FROM claims WHERE claims.user_key = decisions.user_key AND id IN (claim_id, other_id)
) > 1;

UPDATE memories SET reworded = true WHERE id IN (
    SELECT memory_id FROM decisions JOIN claims ON (claims.user_key, id) = (decisions.user_key, claim_id)
    WHERE decisions.body ->> 'wording' IS NOT NULL
);

SELECT count(inherit_memory(
    user_key, id, body ->> 'text', body ->> 'valid_to', (body ->> 'superseded_by')::uuid, updated_at
))
FROM memories WHERE status = 'superseded' OR jsonb_array_length(body -> 'sources') > 1;
