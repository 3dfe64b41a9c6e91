"""Who cannot be signed: not for sale, already sold, or injured."""
