from sqlalchemy import JSON, Column, ForeignKey, Index, LargeBinary, Text

from iconoid.catalog.tables.base import collection_table, link, required

trials = collection_table(  # one labelled picture of an evaluation job
    "trials",
    link("job", "jobs.id"),
    required("source", Text),  # as the list of labels names it
    required("truth", JSON),  # what the labels say of it
    Column("photo", ForeignKey("photos.number", ondelete="CASCADE")),  # if it is one of the collection's
    Column("upload", Text),  # else its name among the job's files, which go when the job ends
    Column("picture", Text),  # the digest of an upload's pixels
    required("outcomes", JSON),  # by build; ids and no names, since deleting a photo can withdraw a name
    Column("thumbnail", LargeBinary),  # of an upload that the report shows as a mistake
    Index(None, "job", "number"),
    Index(None, "photo"),
)
